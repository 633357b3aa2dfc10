import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { temporaryFolder, write } from '../testing/app'
import { runCheck } from '../testing/run'
import { readUserEnvironment } from '../../kernel/user-environment'

beforeEach(() => {
  vi.stubEnv('TERM', 'xterm')
  return () => void vi.unstubAllEnvs()
})

const node = (code, more = {}, options?) =>
  runCheck({ kind: 'command', command: [process.execPath, '-e', code], ...more }, options)
const printing = (text, more?) => node(`process.stdout.write(${JSON.stringify(text)})`, more)

describe('command', () => {
  it('fails on an exit code or a hang, whatever was printed', async () => {
    const [exited, hung] = await Promise.all([
      node('console.log("inactive"); process.exitCode = 3'),
      node('console.log("fine"); setInterval(() => {}, 1000)', { timeoutMs: 500 }),
    ])
    expect(exited).toMatchObject({ state: 'failing', reasons: ['exit code 3: inactive'], data: { stdout: 'inactive' } })
    expect(hung).toMatchObject({ state: 'failing', faults: ['timeout'] })
  })

  it('reads text, JSON and the YAML of ros2 topic echo', async () => {
    const ros = 'header:\n  frame_id: ""\nvoltage: .nan\npercentage: 0.12\n---\n'
    const results = await Promise.all([
      printing(' {"a": 1}\n'),
      node('console.error("v1")'),
      printing('{"a": 1}', { json: true }),
      printing('oops', { json: true }),
      printing(ros, {
        yaml: true,
        fields: { charge: 'percentage', volts: 'voltage' },
        expect: { charge: { min: 0.2 } },
      }),
    ])
    expect(results.map(({ data, reasons }) => [data, ...reasons])).toEqual([
      [{ a: 1 }],
      [{ stdout: 'v1' }],
      [{ a: 1 }],
      [{}, 'not JSON: line 1, column 1: a value is expected: oops'],
      [{ charge: 0.12, volts: 'NaN' }, 'charge 0.12 is below 0.2'],
    ])
  })

  it('reads the encoding that it is given, and otherwise asks for UTF-8', async () => {
    const printingBytes = (hex, more) => node(`process.stdout.write(Buffer.from('${hex}', 'hex'))`, more)
    const asked = 'console.log(process.env.PYTHONIOENCODING, process.env.WSL_UTF8)'
    const results = await Promise.all([
      printingBytes('d7b4ccac', { encoding: 'GBK' }),
      printingBytes('b6720160', { encoding: 'utf-16le' }),
      node(asked),
      node(asked, { env: { PYTHONIOENCODING: 'ascii' } }),
    ])
    expect(results.map(({ data }) => data.stdout)).toEqual(['状态', '状态', 'utf-8 1', 'ascii 1'])
  })

  it('runs in its own folder and environment', async () => {
    const folder = temporaryFolder()
    write(join(folder, 'sub', 'x'), 'found')
    const code = 'console.log(fs.readFileSync("x", "utf8"), process.env.MODE)'
    expect((await node(code, { cwd: 'sub', env: { MODE: 'sim' } }, { folder })).data).toEqual({ stdout: 'found sim' })
  })

  it.each([
    [{ command: ['no-such-program'] }, /^program not found: no-such-program$/],
    [{ command: ['git status'] }, /each argument as its own item/],
    [{ command: [process.execPath], cwd: 'no-such-folder' }, /working folder does not exist/],
  ])('says why %j cannot start', async (check, reason) => {
    expect((await runCheck({ kind: 'command', ...check })).reasons[0]).toMatch(reason)
  })
})

describe.runIf(process.platform !== 'win32')('started at login', () => {
  it("takes what the shell's start-up files set, and carries on without a shell", async () => {
    const script = '#!/bin/sh\nprintf welcome\nexport PATH=/opt/ros/bin:/usr/bin SSH_AUTH_SOCK=/run/agent\neval "$2"\n'
    const shell = write(join(temporaryFolder(), 'shell'), script)
    chmodSync(shell, 0o755)
    const own = { SHELL: shell, PATH: '/given:/usr/bin' }
    expect(await readUserEnvironment(own)).toMatchObject({
      PATH: '/given:/opt/ros/bin:/usr/bin',
      SSH_AUTH_SOCK: '/run/agent',
    })
    expect((await readUserEnvironment({ ...own, TERM: 'xterm' })).PATH).toBe(own.PATH)
    expect((await readUserEnvironment({ ...own, SHELL: '/no/shell' })).PATH).toBe(own.PATH)
  })
})

it.each([[['--token=hunter22']], [['--password', 'hunter22']], [['http://pi:hunter22@robot/']]])(
  'hides the secret in %j when the program echoes it bare',
  async (args) => {
    const code = `console.error('invalid: hunter' + 22); process.exit(1)`
    const result = await runCheck({ kind: 'command', command: [process.execPath, '-e', code, '--', ...args] })
    expect(result).toMatchObject({ reasons: ['exit code 1: invalid: ***'], data: { stdout: 'invalid: ***' } })
  },
)
