import { execFileSync } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { existsSync } from 'node:fs'
import { appendFile, mkdir, readFile, rm, symlink } from 'node:fs/promises'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import which from 'which'
import { provideSystemPackages } from '../../scripts/test-tools/apt'
import { readPrivateKey } from '../../src-main/net/ssh/private-key'
import { startProcess } from '../support/process'
import { startSshd } from '../support/sshd'
import { expect, test } from '../support/test'
import { skipAhead } from './skip-ahead'
import { startRelay } from './relay'
import { count, isAlive, setUp } from './ssh-rig'

const linux = { tag: '@linux' }
const keygen = (...args: string[]) => execFileSync('ssh-keygen', args, { encoding: 'utf8', stdio: 'pipe' })

test('runs many commands over one connection, whatever MaxSessions is', linux, async ({ scratch }) => {
  const sshd = await startSshd(scratch, ['MaxSessions 3'])
  const { open } = await setUp(scratch, sshd)
  const many = Array.from({ length: 25 }, (_, n) => open({ command: `sleep 0.05; echo '{"n":${n}}'`, json: true }))
  const readings = await Promise.all(many.map((check) => check.read()))
  expect(readings.map(({ data, faults }) => [data, faults])).toEqual(many.map((_, n) => [{ n }, undefined]))

  const yaml = open({ command: ['printf', `note: it's $HOME 电量\\npercentage: 0.5\\n---\\n`], yaml: true })
  expect((await yaml.read()).data).toEqual({ note: "it's $HOME 电量", percentage: 0.5 })
  expect(await open({ command: 'echo inactive; exit 3' }).reasons()).toMatch(/3.*inactive/)
  expect(await open({ command: 'cat; true & wait; echo no input # note' }).read()).toEqual({
    data: { stdout: 'no input' },
    content: expect.anything(),
  })
  expect(await open({ command: 'yes' }).reasons()).toBe('the command printed more than 2 MiB')
  expect(count(sshd.log(), /Accepted/g)).toBe(1)

  await test.step('a command that hangs is killed with its children, and the connection stays', async () => {
    const hung = open({ command: 'sleep 600 & echo $! >>pids; echo started; wait' })
    const pids = join(sshd.home, 'pids')
    await expect
      .poll(async () => [await hung.reasons(600), existsSync(pids)])
      .toEqual(['the command did not finish in time', true])
    for (const pid of (await readFile(pids, 'utf8')).trim().split('\n'))
      await expect.poll(() => isAlive(pid)).toBe(false)
    expect(await open().reasons()).toBe('')
  })

  await test.step('one that cannot be killed is not started again', async () => {
    const stubborn = open({ command: `setsid sh -c 'echo $$ >>stubborn; exec sleep 600' & wait` })
    const file = join(sshd.home, 'stubborn')
    const pids = async () => (await readFile(file, 'utf8')).trim().split('\n')
    scratch.defer(async () => (await pids()).forEach((pid) => process.kill(Number(pid))))
    await expect
      .poll(async () => [await stubborn.reasons(600), existsSync(file)])
      .toEqual([expect.stringContaining('still running'), true])
    expect(await pids()).toHaveLength(1)
  })
})

for (const shell of ['/bin/sh', '/bin/bash']) {
  test(`sees only the command's own processes and output under ${shell}`, linux, async ({ scratch }) => {
    const sshd = await startSshd(scratch, [], shell)
    await scratch.write(join(sshd.home, '.bashrc'), 'echo \'{"banner": 1}\'; echo warning >&2; printf Welcome\n')
    const { open } = await setUp(scratch, sshd)
    const name = `train_policy_${sshd.port}.py`
    const lookUps = [`pgrep -f ${name}`, ['pgrep', '-f', name], `cd / && ps auxww | grep ${name} | grep -qv 'gre[p]'`]
    for (const command of lookUps) expect(await open({ command }).reasons()).toBe('exit code 1')
    startProcess(scratch, process.execPath, ['-e', 'setInterval(() => {}, 1000)', name])
    for (const command of lookUps) await expect.poll(() => open({ command }).reasons()).toBe('')

    const data = async (command: string, more = {}) => (await open({ command, ...more }).read()).data
    expect(await data('echo active')).toEqual({ stdout: 'active' })
    expect(await data(`cat <<'END'\n{"a": "it's \\\\ $HOME 电量 !"}\nEND`)).toEqual({ a: "it's \\ $HOME 电量 !" })
    expect(await data(String.raw`printf '\327\264\314\254'`, { encoding: 'gbk' })).toEqual({ stdout: '状态' })
    expect(await data(String.raw`printf '\377\376a\000'`)).toEqual({ stdout: 'a' })
    expect(await open({ command: 'if' }).reasons()).toMatch(/^exit code 2: .*syntax error/i)
  })
}

test('notices that a host takes no new logins, and still reads it', linux, async ({ scratch, sshd }) => {
  const relay = await startRelay(scratch, sshd.port)
  const { open, writeKnownHosts, hostKey } = await setUp(scratch, sshd)
  await writeKnownHosts(`[127.0.0.1]:* ${hostKey}`)
  const check = open({ port: relay.port })
  expect(await check.reasons()).toBe('')
  relay.stopListening()
  skipAhead(scratch, 60_000)
  await expect
    .poll(() => check.read())
    .toMatchObject({
      data: { stdout: 'up' },
      faults: [{ id: 'newConnection', reason: expect.stringContaining('refused') }],
    })
  await relay.listenAgain()
  for (let run = 0; run < 3; run++) expect(await check.reasons()).toBe('')
  await expect.poll(() => [relay.connections(), count(sshd.log(), /Accepted/g)]).toEqual([1, 2])
})

test('verifies host keys', linux, async ({ scratch }) => {
  const rsaKey = join(scratch.dir, 'host_rsa')
  keygen('-q', '-t', 'rsa', '-b', '2048', '-N', '', '-f', rsaKey)
  const sshd = await startSshd(scratch, [`HostKey ${rsaKey}`])
  const { open, once, writeKnownHosts, hostKey } = await setUp(scratch, sshd)
  const name = `[127.0.0.1]:${sshd.port}`
  const file = await writeKnownHosts(`${name} ${hostKey}`)
  const fingerprint = keygen('-lf', file).split(' ')[1]!
  const otherKey = await readFile(`${sshd.keyPath}.pub`, 'utf8')

  keygen('-H', '-f', file)
  expect(await readFile(file, 'utf8')).toMatch(/^\|1\|/)
  expect(await once()).toBe('')
  const cases: [string, RegExp][] = [
    [`# note\r\n\r\nother,[127.0.0.?]:* ${hostKey.trim()} comment\r\n`, /^$/],
    [`127.0.0.1 ${hostKey}`, /^$/],
    [`${name} ${await readFile(`${rsaKey}.pub`, 'utf8')}`, /^$/],
    [`${name} ${otherKey}${name} ${hostKey}`, /^$/],
    [`[127.*]:*,!${name} ${hostKey}`, /is not known/],
    [`[127.0.0.1]:1 ${hostKey}127.0.0.1 ${otherKey}`, /is not known/],
    [`@cert-authority * ${hostKey}`, /is not known/],
    [`${name} ${hostKey}@revoked * ${hostKey}`, /is revoked/],
    [`${name} ecdsa-sha2-nistp256 AAAA`, /has changed/],
  ]
  for (const [text, expected] of cases) {
    await writeKnownHosts(text)
    expect(await once(), text).toMatch(expected)
  }

  await rm(file)
  expect(await once({ hostKey: fingerprint })).toBe('')
  expect(await once({ hostKey: 'SHA256:other' })).toContain(`is ${fingerprint}, not the one`)
  const logins = count(sshd.log(), /Accepted/g)
  const check = open()
  const first = (await check.read()).question!
  expect(first.detail).toBe(fingerprint)
  expect(count(sshd.log(), /Accepted/g)).toBe(logins)

  await sshd.changeHostKey()
  const second = (await check.read()).question!
  await expect(async () => check.probe.accept!(first.token)).rejects.toThrow('no longer the one waiting')
  await check.probe.accept!(second.token)
  expect(await check.reasons()).toBe('')

  await sshd.changeHostKey()
  await expect.poll(() => check.reasons()).toMatch(/has changed to SHA256:\S+\. .*ssh-keygen -R/)
  expect((await check.read()).question).toBeUndefined()
  await expect(async () => check.probe.accept!(second.token)).rejects.toThrow()
  keygen('-R', name, '-f', join(scratch.belfryHome, 'known_hosts'))
  expect((await check.read()).question).toBeDefined()
})

test('logs in with each kind of key file, the agent or a password', linux, async ({ scratch, sshd }) => {
  const { once, open } = await setUp(scratch, sshd)
  const plain = await readFile(sshd.keyPath, 'utf8')
  const withKey = async (name: string, text: string | Buffer, more = {}) =>
    once({ keyFile: await scratch.write(name, text), ...more })

  expect(await withKey('crlf', plain.replaceAll('\n', '\r\n'))).toBe('')
  expect(await withKey('utf16', Buffer.from(`\ufeff${plain}`, 'utf16le'))).toBe('')
  expect(await once({ keyFile: `${sshd.keyPath}.pub` })).toBe('')
  expect(await withKey('alone.pub', await readFile(`${sshd.keyPath}.pub`))).toContain('is a public key')
  expect(await withKey('key.ppk', 'PuTTY-User-Key-File-3: ssh-ed25519\n')).toContain('PuTTYgen')
  expect(await once({ keyFile: 'missing' })).toContain('missing does not exist')
  expect(await once({ keyFile: undefined })).toContain('there is no key to offer')

  const pairs = [
    generateKeyPairSync('ed25519'),
    generateKeyPairSync('ec', { namedCurve: 'P-256' }),
    generateKeyPairSync('rsa', { modulusLength: 2048 }),
  ]
  for (const [index, { privateKey }] of pairs.entries()) {
    const keyFile = await scratch.write(`pkcs8-${index}`, privateKey.export({ type: 'pkcs8', format: 'pem' }))
    const key = (await readPrivateKey(keyFile, undefined))!
    await appendFile(`${sshd.keyPath}.pub`, `${key.type} ${key.getPublicSSH().toString('base64')}\n`)
    expect(await once({ keyFile }), key.type).toBe('')
  }
  const sealed = pairs[0]!.privateKey.export({
    type: 'pkcs8',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: 'sesame',
  })
  expect(await withKey('sealed', sealed)).toContain('is encrypted: add it to your agent')
  expect(await withKey('sealed', sealed, { passphrase: 'sesame' })).toBe('')

  const keyFile = join(scratch.dir, 'encrypted')
  execFileSync('cp', ['-p', sshd.keyPath, keyFile])
  keygen('-p', '-a', '2', '-P', '', '-N', 'sesame', '-f', keyFile)
  expect(await once({ keyFile })).toContain('is encrypted')
  expect(await once({ keyFile, passphrase: 'wrong' })).toContain('the passphrase does not open')
  expect(await once({ keyFile, passphrase: 'sesame' })).toBe('')

  scratch.env.SSH_AUTH_SOCK = join(scratch.dir, 'agent')
  await startProcess(scratch, 'ssh-agent', ['-D', '-a', scratch.env.SSH_AUTH_SOCK]).waitForOutput(/Agent pid/)
  execFileSync('ssh-add', ['-q', sshd.keyPath], { env: scratch.env })
  expect(await once({ keyFile: undefined })).toBe('')
  expect(await once({ keyFile })).toBe('')
  await scratch.write('home/.ssh/id_ed25519', plain)
  scratch.env.SSH_AUTH_SOCK += '-gone'
  expect(await once({ keyFile: undefined })).toBe('')

  expect(await once({ keyFile: undefined, password: sshd.password })).toBe('')
  const wrong = Array.from({ length: 5 }, () => open({ keyFile: undefined, password: 'wrong' }))
  for (let round = 0; round < 3; round++) {
    for (const reason of await Promise.all(wrong.map((check) => check.reasons()))) {
      expect(reason).toMatch(/refused the password\. To avoid a lock-out/)
    }
  }
  await expect.poll(() => count(sshd.log(), /Failed password/g)).toBe(1)
})

test('follows ~/.ssh/config through a jump host', linux, async ({ scratch, sshd }) => {
  const jump = await startSshd(scratch)
  const { once, writeKnownHosts, hostKey } = await setUp(scratch, sshd)
  await writeKnownHosts(await jump.knownHost())
  await scratch.write('home/.ssh/lab_hosts', `arm ${hostKey}`)
  await scratch.write('home/.ssh/config', `Include conf.d/*.conf\nHost *\n  User ${sshd.user}\n  HostName 127.0.0.1\n`)
  await scratch.write(
    'home/.ssh/conf.d/lab.conf',
    `Host robot-*\n Port ${sshd.port}\n IdentityFile ${sshd.keyPath}\n HostKeyAlias arm\n UserKnownHostsFile ~/.ssh/lab_hosts
Host robot-far\n ProxyJump gate\nHost gate\n Port ${jump.port}\n IdentityFile ${jump.keyPath}\n`,
  )
  const alias = (host: string) => once({ host, port: undefined, user: undefined, keyFile: undefined })
  expect(await alias('robot-near')).toBe('')
  expect(jump.log()).not.toContain('Accepted')
  expect(await alias('robot-far')).toBe('')
  await expect.poll(jump.log).toContain('Accepted')
  await sshd.stop()
  expect(await alias('robot-far')).toMatch(/refused/i)
  await writeKnownHosts('')
  expect(await alias('robot-far')).toContain(`[127.0.0.1]:${jump.port} is not known`)
})

test('recovers from a frozen or reset link', linux, async ({ scratch, sshd }) => {
  const relay = await startRelay(scratch, sshd.port)
  const { open, writeKnownHosts, hostKey } = await setUp(scratch, sshd)
  await writeKnownHosts(`[127.0.0.1]:* ${hostKey}`)
  const check = open({ port: relay.port })

  relay.freeze()
  expect((await check.read(500)).faults).toEqual([{ id: 'timeout', reason: expect.stringContaining('did not answer') }])
  await expect.poll(relay.connections).toBe(0)
  relay.thaw()
  expect(await check.reasons()).toBe('')

  const slow = open({ port: relay.port, command: 'echo $$ >pid; exec sleep 600' })
  const stop = new AbortController()
  const during = slow.probe.read({ signal: stop.signal, timeoutMs: 60_000, language: 'en' })
  const pid = () => readFile(join(sshd.home, 'pid'), 'utf8').catch(() => '')
  await expect.poll(pid).not.toBe('')
  relay.freeze()
  stop.abort()
  expect((await during).faults?.[0]?.id).toBe('timeout')
  expect((await check.read(500)).faults?.[0]?.id).toMatch(/timeout|unreachable/)
  await expect.poll(relay.connections).toBe(0)
  await expect.poll(async () => isAlive(await pid())).toBe(false)
  relay.thaw()
  expect(await check.reasons()).toBe('')

  relay.reset()
  await expect.poll(() => check.reasons()).toBe('')
  check.probe.close?.()
  slow.probe.close?.()
  relay.reset()
  await sshd.stop()
  expect((await open().read()).faults).toEqual([
    { id: 'unreachable', reason: expect.stringContaining('connection refused') },
  ])
})

test('reads a Linux host that has only BusyBox', linux, async ({ scratch, sshd }) => {
  await provideSystemPackages(['busybox'])
  const bin = join(scratch.dir, 'bin')
  await mkdir(bin)
  for (const name of ['sh', 'cat', 'df']) await symlink(await which('busybox'), join(bin, name))
  const bare = await startSshd(scratch, [`SetEnv PATH=${bin}`])
  const { open, writeKnownHosts } = await setUp(scratch, sshd)
  await writeKnownHosts((await sshd.knownHost()) + (await bare.knownHost()))
  const [, total] = execFileSync('df', ['-Pk', scratch.dir], { encoding: 'utf8' }).split('\n')[1]!.split(/ +/)

  for (const { port, keyPath } of [sshd, bare]) {
    const check = open({ port, keyFile: keyPath, command: undefined, diskPaths: [scratch.dir, "/no such disk's"] })
    const { data, faults, unavailable } = await check.read()
    expect(data.cpu.usagePercent).toBeGreaterThanOrEqual(0)
    expect(data.memory.totalBytes).toBe(totalmem())
    expect(data.disk).toMatchObject([{ totalBytes: Number(total) * 1024 }, { path: "/no such disk's" }])
    expect(data.uptimeSeconds).toBeGreaterThan(0)
    expect(faults).toEqual([{ id: 'disk[1]', reason: "df gave no size for /no such disk's" }])
    expect(unavailable).toBeUndefined()
  }
  expect((await open({ port: bare.port, keyFile: bare.keyPath, command: 'df --help' }).read()).data.stdout).toContain(
    'BusyBox',
  )
})

test('a login that outlasts the deadline still ends, once', linux, async ({ scratch, sshd }) => {
  const { port } = await startRelay(scratch, sshd.port, 60)
  const { open, writeKnownHosts, hostKey } = await setUp(scratch, sshd)
  await writeKnownHosts(`[127.0.0.1]:* ${hostKey}`)
  const [right, wrong] = [sshd.password, 'wrong'].map((password) => open({ port, keyFile: undefined, password }))
  expect(await wrong!.reasons(500)).toContain('did not answer in time')
  await expect.poll(() => wrong!.reasons(500)).toContain('refused the password')
  await expect.poll(() => right!.reasons(500)).not.toContain('did not answer')
  await expect.poll(() => [count(sshd.log(), /Failed password/g), count(sshd.log(), /Accepted/g)]).toEqual([1, 1])
})
