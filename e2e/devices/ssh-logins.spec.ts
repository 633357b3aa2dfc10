import { execFileSync } from 'node:child_process'
import { once as event } from 'node:events'
import { appendFile, readFile } from 'node:fs/promises'
import type { AddressInfo } from 'node:net'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import ssh2, { type AuthContext } from 'ssh2'
import { startDropbear } from '../support/dropbear'
import { startProcess } from '../support/process'
import type { Scratch } from '../support/scratch'
import { startSshd } from '../support/sshd'
import { expect, test } from '../support/test'
import { startRelay } from './relay'
import { count, isAlive, setUp } from './ssh-rig'

const linux = { tag: '@linux' }

function newKey(scratch: Scratch, name: string, type = 'ed25519') {
  const path = join(scratch.dir, name)
  execFileSync('ssh-keygen', ['-q', '-t', type, ...(type === 'rsa' ? ['-b', '2048'] : []), '-N', '', '-f', path])
  return path
}

for (const order of ['password,publickey', 'publickey,password']) {
  test(`logs in to a server that wants ${order}`, linux, async ({ scratch }) => {
    const sshd = await startSshd(scratch, [`AuthenticationMethods ${order}`])
    const { once } = await setUp(scratch, sshd)
    const { password } = sshd
    const rsa = newKey(scratch, 'rsa', 'rsa')
    await appendFile(`${sshd.keyPath}.pub`, await readFile(`${rsa}.pub`))
    const strangers = [1, 2, 3, 4, 5, 6].map((n) => newKey(scratch, `stranger-${n}`))
    const keyFirst = order.startsWith('publickey')

    for (const keyFile of [sshd.keyPath, rsa]) {
      expect(await once({ keyFile, password })).toBe('')
      expect(await once({ keyFile })).toContain(keyFirst ? 'accepted the key and also wants a' : 'wants a password')
    }
    expect(await once({ password: 'wrong' })).toMatch(/refused the password.*within 2 min/)
    expect(await once({ password, keyFile: strangers[0] })).toMatch(
      keyFirst
        ? /takes no password, or only after a key.*within 1 min/
        : /accepted the password, but not the key.*within 1 min/,
    )
    if (!keyFirst) expect(await once({ password, keyFile: undefined })).toContain('also wants a key')

    scratch.env.SSH_AUTH_SOCK = join(scratch.dir, 'agent')
    await startProcess(scratch, 'ssh-agent', ['-D', '-a', scratch.env.SSH_AUTH_SOCK]).waitForOutput(/Agent pid/)
    execFileSync('ssh-add', ['-q', strangers[0]!, sshd.keyPath, ...strangers.slice(1)], { env: scratch.env })
    expect(await once({ keyFile: undefined, password })).toBe('')
  })
}

test("names OpenSSH's expired password, and holds the login", linux, async ({ scratch, sshd }) => {
  const { once } = await setUp(scratch, sshd)
  await sshd.expirePassword()
  for (const command of ['true', undefined]) {
    expect(await once({ keyFile: undefined, password: sshd.password, command })).toMatch(
      /^the password of robot@\S+ has expired: log in with ssh/,
    )
  }
  await expect.poll(() => count(sshd.log(), /Accepted/g)).toBe(1)
})

// OpenSSH never sends a change request, and asks questions only through PAM, which needs the system's accounts.
test('answers one question with the password, and stalls on no other', linux, async ({ scratch }) => {
  const keyPath = newKey(scratch, 'host_key')
  const answers: string[] = []
  const ask = (context: AuthContext, ...[prompt, ...rest]: string[]) => {
    if (context.method !== 'keyboard-interactive') return context.reject(['keyboard-interactive'])
    if (!prompt) return context.accept()
    context.prompt([{ prompt, echo: false }], (given) => {
      if (!Array.isArray(given)) return
      answers.push(...given)
      ask(context, ...rest)
    })
  }
  const expired = 'You are required to change your password immediately (administrator enforced).\nCurrent password: '
  const logins: Record<string, [(context: AuthContext) => void, RegExp, string[]]> = {
    plain: [(context) => ask(context, '密码：'), /^$/, ['sesame']],
    aged: [(context) => ask(context, 'Password: ', expired), /has expired/, ['sesame']],
    agedFirst: [(context) => ask(context, expired, 'New password: '), /has expired/, []],
    code: [(context) => ask(context, 'Password: ', 'Verification code: '), /give: "Verification code:"/, ['sesame']],
    codeFirst: [(context) => ask(context, 'Verification code: '), /asks for more/, []],
    change: [
      (context) =>
        context.method === 'password' ? context.requestChange('Expired', () => {}) : context.reject(['password']),
      /has expired/,
      [],
    ],
  }
  const server = new ssh2.Server({ hostKeys: [await readFile(keyPath)] }, (client) => {
    scratch.defer(() => client.end())
    client.on('error', () => {}).on('authentication', (context) => logins[context.username]![0](context))
    client.on('session', (accept) => {
      accept().on('exec', (run) => {
        const channel = run()
        channel.exit(0)
        channel.end()
      })
    })
  })
  await event(server.listen(0, '127.0.0.1'), 'listening')
  scratch.defer(() => void server.close())
  const { port } = server.address() as AddressInfo
  const knownHost = async () => `[127.0.0.1]:${port} ${await readFile(`${keyPath}.pub`, 'utf8')}`
  const { once } = await setUp(scratch, { host: '127.0.0.1', port, user: '', keyPath, knownHost })

  for (const [user, [, reason, given]] of Object.entries(logins)) {
    expect(await once({ user, password: 'sesame' }), user).toMatch(reason)
    expect(answers.splice(0), user).toEqual(given)
  }
})

test(
  "a person's run tries a refused login again, and an agent's does not",
  linux,
  async ({ scratch, sshd, belfry }) => {
    await scratch.write('home/.ssh/known_hosts', await sshd.knownHost())
    const keyFile = newKey(scratch, 'late')
    const { host, port, user } = sshd
    const check = { kind: 'ssh', host, port, user, keyFile, command: 'true', intervalSeconds: 1, timeoutMs: 20_000 }
    await belfry.writeChecks(['a', 'b', 'c'].map((id) => ({ id, ...check })))
    await belfry.serve()
    const tries = () => count(sshd.log(), /by authenticating user/g)
    const run = async (access: 'dashboard' | 'link') =>
      (await belfry.api('checks.run', {}, access)).map(({ state }) => state)
    const [failing, ok] = [Array(3).fill('failing'), Array(3).fill('ok')]

    for (let round = 0; round < 3; round++) expect(await run('link')).toEqual(failing)
    await expect.poll(tries).toBe(1)
    expect(await run('dashboard')).toEqual(failing)
    await expect.poll(tries).toBe(2)
    const trial = await belfry.api('checks.trial', { definition: { id: 'draft', ...check } })
    expect(trial).toMatchObject({ reasons: [expect.stringContaining('refused the login')] })
    await expect.poll(tries).toBe(3)

    await appendFile(`${sshd.keyPath}.pub`, await readFile(`${keyFile}.pub`))
    expect(await run('link')).toEqual(failing)
    expect(await run('dashboard')).toEqual(ok)
    expect(tries()).toBe(3)
  },
)

for (const keyType of ['ed25519', 'rsa', 'ecdsa'] as const) {
  test(`logs in to Dropbear with ${keyType} keys`, linux, async ({ scratch }) => {
    const { once } = await setUp(scratch, await startDropbear(scratch, keyType))
    expect(await once()).toBe('')
  })
}

test('keeps a slow link to Dropbear while commands start and end together', linux, async ({ scratch }) => {
  const dropbear = await startDropbear(scratch, 'ed25519')
  const { port } = await startRelay(scratch, dropbear.port, 20)
  const { open, writeKnownHosts, hostKey } = await setUp(scratch, dropbear)
  await writeKnownHosts(`[127.0.0.1]:* ${hostKey}`)
  const many = Array.from({ length: 60 }, (_, n) => open({ port, command: `sleep 0.0${(n * 7) % 10}; echo x >>ran` }))
  for (let round = 0; round < 3; round++) {
    expect(await Promise.all(many.map((check) => check.reasons(20_000)))).toEqual(many.map(() => ''))
  }
  expect(count(await readFile(join(dropbear.home, 'ran'), 'utf8'), /x/g), 'each ran once').toBe(3 * many.length)
  expect(count(dropbear.log(), /auth succeeded/g)).toBe(1)
})

test('reads a Dropbear host, and ends what hangs there', linux, async ({ scratch }) => {
  const dropbear = await startDropbear(scratch, 'ed25519')
  const { open, once } = await setUp(scratch, dropbear)
  const many = Array.from({ length: 25 }, (_, n) => open({ command: `sleep 0.01; echo '{"n":${n}}' | tee -a ran` }))
  const readings = await Promise.all(many.map((check) => check.read()))
  expect(readings.map(({ data, faults }) => [data, faults])).toEqual(many.map((_, n) => [{ n }, undefined]))
  expect(count(await readFile(join(dropbear.home, 'ran'), 'utf8'), /n/g), 'each ran once').toBe(many.length)
  expect((await open({ command: undefined }).read()).data.memory.totalBytes).toBe(totalmem())
  expect(await open({ command: 'echo inactive >&2; exit 3' }).reasons()).toMatch(/3.*inactive/)
  expect(await open({ command: 'yes' }).reasons()).toBe('the command printed more than 2 MiB')

  const hung = open({ command: `sh -c 'sleep 600 & echo $! >>pids; wait' | cat` })
  const pids = () => readFile(join(dropbear.home, 'pids'), 'utf8').catch(() => '')
  await expect
    .poll(async () => [await hung.reasons(600), await pids()])
    .toEqual(['the command did not finish in time', expect.stringMatching(/\d/)])
  for (const pid of (await pids()).trim().split('\n')) await expect.poll(() => isAlive(pid)).toBe(false)
  expect(await open().reasons()).toBe('')
  expect(count(dropbear.log(), /auth succeeded/g)).toBe(1)

  expect(await once({ keyFile: undefined, password: dropbear.password })).toBe('')
  expect(await once({ keyFile: undefined, password: 'wrong' })).toContain('refused the password')
  expect(await once({ keyFile: newKey(scratch, 'stranger') })).toContain('refused the login')
})
