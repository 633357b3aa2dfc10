import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { quoteWords } from './posix-shell'
import { LoginRefused } from './login'
import { createLoginHolds } from './login-holds'
import { resolveRoute } from './route'

let home: string
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'belfry-ssh-'))
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home)
})
afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

function write(name: string, text: string | Buffer) {
  const path = join(home, '.ssh', name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  return path
}
const routeTo = (host: string, more = {}) => resolveRoute({ host, sshConfig: true, ...more }, {})

const CONFIG = `# the lab
Include "con f/*"
Host arm-? !arm-9
  hostname=%h.lab.test
  IdentityFile "~/.ssh/my key"
  Include inner

Match host *.lab.test,other !user admin
  Port 2222 # forwarded
Host *
	User robot
	IdentityFile %d/.ssh/%r_key
`

it.each([
  ['clean', CONFIG],
  ['with a BOM and CRLF', `\ufeff${CONFIG.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${CONFIG}`, 'utf16le')],
])('reads a config %s as ssh does', async (_, text) => {
  write('config', text)
  write('con f/a', 'Host arm-2\n Port 22\n ProxyJump a@one:2,two\n')
  write('inner', 'HostKeyAlias Arm\nUserKnownHostsFile ~/a ~/b')
  expect(await routeTo('arm-1')).toMatchObject({
    host: 'arm-1.lab.test',
    port: 2222,
    user: 'robot',
    knownAs: 'arm',
    keyFiles: [join(home, '.ssh/my key'), join(home, '.ssh/robot_key')],
    knownHostsFiles: [join(home, 'a'), join(home, 'b'), expect.any(String)],
  })
  expect(await routeTo('admin@arm-1')).toMatchObject({ port: 22, user: 'admin' })
  expect(await routeTo('arm-2')).toMatchObject({
    port: 22,
    via: { host: 'two', via: { host: 'one', user: 'a', port: 2 } },
  })
  for (const host of ['arm-9', 'arm-']) expect(await routeTo(host)).toMatchObject({ host, knownAs: host })
  expect(await routeTo('arm-1', { port: 5, sshConfig: false })).toMatchObject({ host: 'arm-1', knownAs: '[arm-1]:5' })
})

it.each([
  ['pi@Board:2200', { user: 'pi', host: 'board', port: 2200 }],
  ['ssh://me@corp@[::1]:23', { user: 'me@corp', host: '::1', port: 23 }],
  ['fe80::1', { host: 'fe80::1', port: 22 }],
])('takes %s as a host', async (host, expected) => {
  expect(await routeTo(host)).toMatchObject(expected)
})

it('runs nothing from the config, and says so when that matters', async () => {
  const mark = join(home, 'ran')
  write(
    'config',
    `Match host office exec "touch ${mark}"\n HostName inside\nMatch exec "touch ${mark}"\n ForwardAgent yes
Host direct\n ProxyCommand none\nHost direct cloud\n ProxyCommand touch ${mark}\nHost loop\n ProxyJump loop\nHost deep\n Include config\n`,
  )
  await expect(routeTo('office')).rejects.toThrow('has "Match exec" for this host')
  await expect(routeTo('cloud')).rejects.toThrow('has "ProxyCommand" for this host')
  await expect(routeTo('loop')).rejects.toThrow('ProxyJump in the SSH config goes more than')
  await expect(routeTo('deep')).rejects.toThrow('Include in the SSH config goes more than')
  expect(await routeTo('direct')).toMatchObject({ host: 'direct', via: undefined })
  expect(existsSync(mark)).toBe(false)
})

it('tries a wrong password twice in 15 minutes, and a replaced key at once', async () => {
  let now = 0
  const hold = createLoginHolds(() => now)
  const tried: number[] = []
  const refuse = (sentPassword: boolean) => async () => {
    tried.push(now / 60_000)
    throw new LoginRefused(() => 'refused', sentPassword)
  }
  const byPassword = await routeTo('a', { password: 'x' })
  for (; now < 140 * 60_000; now += 60_000) await hold(byPassword, refuse(true)).catch(() => {})
  expect(tried).toEqual([0, 2, 17, 77, 137])

  const byKey = await routeTo('a')
  await hold(byKey, refuse(false)).catch(() => {})
  await expect(hold(byKey, async () => 'in')).rejects.toThrow('within 1 min')
  write('id_ed25519', 'new')
  expect(await hold(byKey, async () => 'in')).toBe('in')
})

it('tries once more for each time that a person asks', async () => {
  let now = 0
  let tries = 0
  const hold = createLoginHolds(() => now)
  const route = await routeTo('a', { password: 'x' })
  for (const askedAt of [undefined, undefined, 15, 15, 15, undefined, 65]) {
    now += 10
    if (askedAt) hold.lift(route, askedAt)
    await hold(route, () => (tries++, Promise.reject(new LoginRefused(() => 'refused', true)))).catch(() => {})
  }
  expect(tries).toBe(3)
})

it.each([
  ['keys are', false, 3],
  ['a password is not', true, 1],
])('for a stop, %s tried again at once', async (_what, sentPassword, expected) => {
  let tries = 0
  const hold = createLoginHolds(() => 0)
  const route = await routeTo('a')
  for (let attempt = 0; attempt < 3; attempt++) {
    hold.liftForKeys(route)
    await hold(route, () => (tries++, Promise.reject(new LoginRefused(() => 'refused', sentPassword)))).catch(() => {})
  }
  expect(tries).toBe(expected)
})

it.runIf(process.platform !== 'win32')('passes any argument through a shell unchanged', () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(...`'"\\$\`!*; \n电a`) }), { seed: 1, numRuns: 200 })
  const printed = execFileSync('sh', ['-c', quoteWords(['printf', '%s\\0', ...words])], { encoding: 'utf8' })
  expect(printed.split('\0').slice(0, -1)).toEqual(words)
})
