import net from 'node:net'
import { text } from 'node:stream/consumers'
import { SMTPServer } from 'smtp-server'
import { expect, it } from 'vitest'
import { SELF_SIGNED, SIGNED } from '../../net/testing/certificates'
import { listen, serveProxy, serveSocks } from '../../net/testing/servers'
import { CA_FILE, failure, send } from './testing/send'

const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode })

async function serveSmtp(options = {}) {
  const mails = []
  const logins = []
  const smtp = new SMTPServer({
    ...SIGNED,
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth({ username, password }, session, done) {
      logins.push({ secure: session.secure })
      done(password === 'pa55word' ? null : refusal(535, `${password} is wrong`), { user: username })
    },
    onRcptTo: ({ address }, _, done) =>
      done({ 'gone@x.invalid': refusal(550, 'no such user'), 'busy@x.invalid': refusal(451, 'try later') }[address]),
    async onData(stream, { envelope }, done) {
      mails.push({
        from: envelope.mailFrom.address,
        to: envelope.rcptTo.map((to) => to.address),
        raw: await text(stream),
      })
      done()
    },
    ...options,
  })
  smtp.on('error', () => {})
  const server = await listen(smtp.server)
  const account = { user: 'belfry@x.invalid', password: 'pa55word' }
  const channel = { kind: 'email', host: '127.0.0.1', port: server.port, ...account, to: 'me@x.invalid' }
  return { ...server, channel, mails, logins }
}

function decode(raw) {
  const quoted = (part) => decodeURIComponent(part.replace(/=\r\n/g, '').replaceAll('%', '%25').replaceAll('=', '%'))
  const base64 = (part) => Buffer.from(part, 'base64').toString()
  const [head, ...rest] = raw.split('\r\n\r\n')
  const headers = head
    .replace(/\r\n[ \t]/g, ' ')
    .replace(/=\?UTF-8\?(.)\?(.*?)\?= ?/g, (_, how, part) =>
      how === 'B' ? base64(part) : quoted(part.replaceAll('_', ' ')),
    )
  const body = (/Encoding: base64/.test(head) ? base64 : quoted)(rest.join('\r\n\r\n'))
  return { headers: headers.split('\r\n'), body }
}

it('sends plain text over STARTTLS, and a title cannot add a header', async () => {
  const { channel, mails, logins } = await serveSmtp()
  const to = ['me@x.invalid', 'You <you@x.invalid>']
  await send(
    { ...channel, to, caFile: CA_FILE },
    { title: '电量低\r\nBcc: other@x.invalid', lines: ['12 < 20', '.', '<b>x</b>'] },
  )
  expect(logins).toEqual([{ secure: true }])
  expect(mails).toMatchObject([{ from: 'belfry@x.invalid', to: ['me@x.invalid', 'you@x.invalid'] }])
  const { headers, body } = decode(mails[0].raw)
  expect(headers).toContain('Subject: 🔴 Belfry: 电量低 Bcc: other@x.invalid')
  expect(headers).toContain('Content-Type: text/plain; charset=utf-8')
  expect(body).toMatch(/12 < 20\r?\n\.\r?\n<b>x<\/b>/)
})

it('sends over implicit TLS through a proxy', async () => {
  const [{ channel, mails, port }, proxy] = await Promise.all([serveSmtp({ secure: true }), serveProxy('me:p@ss')])
  await send({ ...channel, security: 'tls', caFile: CA_FILE, proxy: `me:p%40ss@127.0.0.1:${proxy.port}` })
  expect([proxy.seen, mails.length]).toEqual([[`CONNECT 127.0.0.1:${port}`], 1])
  await proxy.close()
  expect(await failure({ ...channel, proxy: proxy.url })).toEqual({
    reason: 'proxy: connection refused',
    permanent: false,
  })
})

it.each([
  [{}, 'starttls', true],
  [{}, 'starttls', false],
  [{ secure: true }, 'tls', false],
])('sends through a SOCKS proxy (%#)', async (options, security, withGreeting) => {
  const [{ channel, mails, port }, proxy] = await Promise.all([serveSmtp(options), serveSocks({ withGreeting })])
  await send({ ...channel, security, caFile: CA_FILE, proxy: `socks5://${proxy.address}` })
  expect([proxy.seen, mails.length]).toEqual([[`SOCKS5 127.0.0.1:${port}`], 1])
})

it('names a bad certificate on implicit TLS, and a proxy that wants a login', async () => {
  const [{ channel }, proxy] = await Promise.all([serveSmtp({ secure: true, ...SELF_SIGNED }), serveProxy('me:pw')])
  const secure = { ...channel, security: 'tls', caFile: CA_FILE }
  expect((await failure(secure)).reason).toBe('certificate is self-signed')
  expect((await failure({ ...secure, proxy: proxy.url })).reason).toMatch(/proxy.*password/)
})

it.each([
  [{ disabledCommands: ['STARTTLS'] }, /^the mail server offers no encryption, so nothing was sent/],
  [SELF_SIGNED, /^certificate is self-signed$/],
])('gives a password without verified TLS to loopback alone (%#)', async (options, reason) => {
  const [{ channel, mails, logins }, proxy] = await Promise.all([serveSmtp(options), serveProxy()])
  for (const host of ['mail.localhost', '127.0.0.1']) {
    expect((await failure({ ...channel, host, proxy: proxy.url })).reason).toMatch(reason)
  }
  expect(logins).toEqual([])
  await send(channel)
  expect(mails).toHaveLength(1)
})

it('tells a passing refusal from a lasting one, without the password', async () => {
  const { channel, mails } = await serveSmtp()
  const some = { ...channel, to: ['me@x.invalid', 'gone@x.invalid'] }
  expect(
    await Promise.all([
      failure({ ...channel, password: 'm1stake' }),
      failure({ ...channel, password: undefined }),
      failure({ ...channel, to: 'gone@x.invalid' }),
      failure({ ...channel, to: 'busy@x.invalid' }),
      failure(some, { event: 'test' }),
      send(some),
    ]),
  ).toEqual([
    { reason: 'the mail server refused the user or password: 535 *** is wrong', permanent: true },
    { reason: 'user and password must be set together', permanent: true },
    { reason: 'the mail server refused the message: 550 no such user', permanent: true },
    { reason: 'the mail server refused the message: 451 try later', permanent: false },
    { reason: 'the mail server refused gone@x.invalid', permanent: true },
    undefined,
  ])
  expect(mails).toHaveLength(2)
})

it('lets go of a silent server when cancelled, and names a dead one', async () => {
  const server = await listen(net.createServer((socket) => socket.resume()))
  const channel = { kind: 'email', host: '127.0.0.1', port: String(server.port), to: 'me@x.invalid' }
  const controller = new AbortController()
  const pending = failure(channel, {}, controller.signal)
  await expect.poll(() => server.sockets.size, { timeout: 10_000 }).toBe(1)
  controller.abort()
  expect(await pending).toEqual({ reason: 'cancelled', permanent: false })
  await expect.poll(() => server.sockets.size, { timeout: 10_000 }).toBe(0)
  await server.close()
  expect(await failure(channel)).toEqual({ reason: 'connection refused', permanent: false })
})
