import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { remove } from '#shared/node/paths'
import { installAdvice, sandboxAdvice } from './electron-advice'
import { runInstaller } from './electron-download'

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-electron-test-'))
  onTestFinished(() => remove(folder))
  return folder
}

const downloadsIn = (folder: string) => readdirSync(folder).filter((name) => /^belfry-electron-(?!test-)/.test(name))

/** Electron's real installer, pointed at a mirror of the test's own. */
async function download(
  answer: (response: ServerResponse) => void,
  onProgress: (bytes: number) => void,
  patienceMs: number,
) {
  const mirror = createServer((_request, response) => answer(response)).listen(0, '127.0.0.1')
  await once(mirror, 'listening')
  onTestFinished(() => void (vi.unstubAllEnvs(), mirror.close(), mirror.closeAllConnections()))
  vi.stubEnv('ELECTRON_MIRROR', `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/`)
  vi.stubEnv('electron_config_cache', scratchFolder())
  for (const name of ['npm_config_electron_mirror', 'NPM_CONFIG_ELECTRON_MIRROR', 'ELECTRON_GET_USE_PROXY'])
    vi.stubEnv(name, undefined)
  // A copy, which never finds Electron installed already.
  const copy = scratchFolder()
  for (const file of ['install.js', 'package.json', 'checksums.json'])
    cpSync(join('node_modules/electron', file), join(copy, file))
  vi.stubEnv('NODE_PATH', resolve('node_modules'))
  return runInstaller(join(copy, 'install.js'), { onProgress, patienceMs, lookEveryMs: 50 })
}

test('follows a download as it grows, and passes on why it failed', async () => {
  const seen: number[] = []
  let sending: ServerResponse
  const more = (bytes: number) => (seen.push(bytes) < 3 ? sending.write(Buffer.alloc(1000)) : sending.end())
  const { stalled, said } = await download((response) => (sending = response).write(Buffer.alloc(1000)), more, 15_000)
  expect([stalled, seen]).toEqual([false, [1000, 2000, 3000]])
  expect(installAdvice(said, 'en')).toMatch(/checksum[^]*ELECTRON_MIRROR/)
})

test('says in words that the mirror gave no answer, or broke off', async () => {
  const hangUp = (response: ServerResponse) => response.destroy()
  expect(installAdvice((await download(hangUp, () => {}, 15_000)).said, 'en')).toContain('could not be reached')
  let sending: ServerResponse
  const { said } = await download(
    (response) => (sending = response).write('PK'),
    () => hangUp(sending),
    15_000,
  )
  expect(installAdvice(said, 'en')).toContain('broke off')
})

test('an interrupted download leaves neither its files nor the installer', async () => {
  const temp = scratchFolder()
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temp)
  const leftAtExit: string[][] = []
  const exit = vi.spyOn(process, 'exit').mockImplementation(() => leftAtExit.push(downloadsIn(temp)) as never)
  onTestFinished(() => exit.mockRestore())
  const interrupt = () => process.listeners('SIGINT').at(-1)!('SIGINT')
  const { stalled } = await download((response) => response.write('PK'), interrupt, 15_000)
  expect([stalled, exit.mock.calls, leftAtExit]).toEqual([false, [[130]], [[]]])
})

test('gives up on a mirror that sends nothing', async () => {
  expect(
    await download(
      () => {},
      () => {},
      500,
    ),
  ).toMatchObject({ stalled: true })
})

test('names the Visual C++ runtime when the unzipper cannot load, and no mirror or lock file', () => {
  const folder = scratchFolder()
  cpSync('node_modules/@electron-internal/extract-zip/binding.js', join(folder, 'binding.mjs'))
  const { stderr } = spawnSync(process.execPath, [join(folder, 'binding.mjs')], { encoding: 'utf8' })
  const advice = installAdvice(stderr, 'en', { platform: 'win32', arch: 'x64' })
  expect(advice).toContain('winget install Microsoft.VCRedist.2015+.x64')
  expect(advice).not.toMatch(/mirror|lock/i)
})

const NO_SANDBOX =
  '[1:0102/120000.0:FATAL:setuid_sandbox_host.cc(163)] The SUID sandbox helper binary was found, but is not configured correctly.'

test.runIf(process.platform === 'linux')('says what to run when the sandbox is refused, for any path', () => {
  const binary = "/home/李/it's [new]/electron"
  expect(sandboxAdvice('Segmentation fault', binary, 'en', true)).toBeUndefined()
  expect(sandboxAdvice(NO_SANDBOX, binary, 'en', false)).toContain(
    "sudo chmod 4755 '/home/李/it'\\''s [new]/chrome-sandbox'",
  )
  const file = join(scratchFolder(), 'profile')
  writeFileSync(file, '')
  const [command] = /printf.*(?=\|)/.exec(sandboxAdvice(NO_SANDBOX, binary, 'en', true)!)!
  spawnSync('sh', ['-c', `${command} > "$0"`, file])
  expect(readFileSync(file, 'utf8')).toBe(
    'abi <abi/4.0>, profile belfry "/home/李/it\'s \\[new\\]/electron" flags=(unconfined) { userns, }\n',
  )
})
