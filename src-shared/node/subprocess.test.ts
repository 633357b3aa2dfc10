import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { catchWith } from '../signal'
import { runProcess } from './subprocess'

const node = (code: string, options = {}, ...args: string[]) =>
  runProcess([process.execPath, '-e', code, ...args], options)

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-process-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

it('passes arguments as they are, and gives both outputs and the exit code', async () => {
  const code = 'process.stdout.write(process.argv[1]); process.stderr.write("电"); process.exitCode = 3'
  expect(await node(code, {}, '$(x) "a" & %b%')).toMatchObject({
    end: 'exited',
    exitCode: 3,
    stdout: '$(x) "a" & %b%',
    stderr: '电',
  })
})

it('says why it ended, and never rejects', async () => {
  const results = await Promise.all([
    node('setInterval(() => {}, 1000)', { timeoutMs: 50 }),
    node('setInterval(() => console.log("x".repeat(1000)))', { maxStdoutBytes: 10 }),
    node('', { signal: AbortSignal.abort() }),
    runProcess(['no-such-program']),
    runProcess([process.execPath, 'a\0b']),
    runProcess([]),
  ])
  expect(results.map((result) => result.end)).toEqual([
    'timedOut',
    'tooLarge',
    'aborted',
    'notStarted',
    'notStarted',
    'notStarted',
  ])
})

it.runIf(process.platform !== 'win32')(
  'falls back on an alias from the Microsoft Store, which `which` misses',
  async () => {
    const PATH = join(temporaryFolder(), 'Microsoft', 'WindowsApps')
    mkdirSync(PATH, { recursive: true })
    writeFileSync(join(PATH, 'python.exe'), '#!/bin/sh\necho store', { mode: 0o755 })
    expect((await runProcess(['python'], { env: { PATH } })).stdout).toBe('store\n')
    expect((await runProcess(['pwsh'], { env: { PATH } })).errorCode).toBe('ENOENT')
  },
)

describe.runIf(process.platform === 'linux')('on Linux', () => {
  const read = (file: string) => {
    try {
      return readFileSync(file, 'utf8')
    } catch {
      return ''
    }
  }
  const poll = (value: () => unknown) => expect.poll(value, { timeout: 15_000 })
  const isAlive = (pid: string) => /\) [^Z]/.test(read(`/proc/${pid.trim()}/stat`))

  it('ends descendants that left the process group', async () => {
    const cwd = temporaryFolder()
    const controller = new AbortController()
    const running = runProcess(['sh', '-c', `setsid sh -c 'echo $$ > pid; exec sleep 60' & wait`], {
      cwd,
      signal: controller.signal,
    })
    await poll(() => isAlive(read(join(cwd, 'pid')) || 'none')).toBe(true)
    controller.abort()
    expect((await running).end).toBe('aborted')
    await poll(() => isAlive(read(join(cwd, 'pid')))).toBe(false)
  })

  it('ends what a finished command left in the background', async () => {
    const { stdout, exitCode } = await runProcess(['sh', '-c', 'sleep 60 & echo $!; exit 3'])
    expect(exitCode).toBe(3)
    await poll(() => isAlive(stdout)).toBe(false)
  })

  it('gives up on a process that it may not kill, and says that it is still running', async () => {
    const caught: string[] = []
    onTestFinished(catchWith((_where, error) => caught.push(String(error))))
    const kill = vi.spyOn(process, 'kill').mockImplementation(() => {
      throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' })
    })
    const running = runProcess(['sh', '-c', 'echo $$; exec sleep 60'], { timeoutMs: 500 })
    const { end, stdout, leftRunning } = await running.finally(() => kill.mockRestore())
    expect([end, isAlive(stdout)]).toEqual(['timedOut', true])
    expect(caught).toEqual([expect.stringMatching(`Process ${stdout.trim()}.*still running`)])
    process.kill(Number(stdout))
    await expect(leftRunning).resolves.toBeUndefined()
  })

  it('takes a program from the working directory only when it is named as a path', async () => {
    const cwd = temporaryFolder()
    writeFileSync(join(cwd, 'planted'), '#!/bin/sh\n')
    chmodSync(join(cwd, 'planted'), 0o755)
    const options = { cwd, env: { PATH: '.::/usr/bin' } }
    expect((await runProcess(['planted'], options)).errorCode).toBe('ENOENT')
    expect((await runProcess(['./planted'], options)).exitCode).toBe(0)
  })
})
