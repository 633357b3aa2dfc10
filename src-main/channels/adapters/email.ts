import type { Socket } from 'node:net'
import type { ChannelOf } from '#shared/config/channels'
import { hostAndPort } from '../../net/connect'
import { toHttpError } from '../../net/errors'
import type { Way } from '../../net/http/choose-proxy'
import { openSocket } from '../../net/http/tunnel'
import { isLoopback } from '../../net/loopback'
import { DeliveryError } from './errors'
import { endpoint } from './post'
import { overRoute, readCa, SEND_TIMEOUT_MS } from './route'
import { plainText } from './text'
import type { Adapter } from './types'

export const email: Adapter<'email'> = {
  minGapMs: 2000,
  async send(channel, message, context) {
    const { createTransport } = await import('nodemailer')
    const port = Number(channel.port ?? (channel.security === 'tls' ? 465 : 587))
    const server = endpoint(`https://${hostAndPort({ host: channel.host, port })}`)
    const { heading, body } = plainText(message)
    const to = [channel.to].flat()
    const mail = {
      // Most providers refuse any sender but the account itself.
      from: channel.from ?? (channel.user?.includes('@') ? { name: 'Belfry', address: channel.user } : to[0]),
      to,
      subject: heading,
      text: `${heading}\n\n${body}`.trim(),
      // Keeps out-of-office replies away.
      headers: { 'Auto-Submitted': 'auto-generated' },
    }
    const { rejected } = await overRoute(channel, server, context, async (proxy, signal) => {
      const transport = createTransport(await smtpOptions(channel, port, proxy, signal))
      return transport.sendMail({ ...mail, signal }).catch((error: SmtpError) => {
        throw explain(error)
      })
    })
    // Retrying an alert would repeat it to those who got it; a test is where a wrong address should show.
    if (message.event === 'test' && rejected.length > 0) {
      throw new DeliveryError((t) => t.refusedRecipients(rejected.join(', ')), { permanent: true })
    }
  },
}

async function smtpOptions(channel: ChannelOf<'email'>, port: number, proxy: Way, signal: AbortSignal) {
  const { host, user, password, security } = channel
  if (Boolean(user) !== Boolean(password)) {
    throw new DeliveryError((t) => t.userAndPassword, { permanent: true })
  }
  const local = isLoopback(host) && !proxy
  const ca = await readCa(channel)
  return {
    host,
    port,
    secure: security ? security === 'tls' : port === 465,
    requireTLS: security === 'starttls' || (Boolean(password) && !local),
    // A relay on this computer may be spoken to in the clear, so its self-signed certificate is no worse.
    tls: { ca, rejectUnauthorized: !local || ca !== undefined },
    auth: user ? { user, pass: password } : undefined,
    // The library would ask DNS servers itself, past the hosts file and a VPN's rules.
    getSocket(_options: unknown, done: (error: Error | null, opened?: { connection: Socket }) => void) {
      openSocket({ host, port, proxy, ca, signal }).then((connection) => done(null, { connection }), done)
    },
    connectionTimeout: SEND_TIMEOUT_MS,
  }
}

interface SmtpError extends Error {
  code?: string
  originalCode?: string
  response?: string
  responseCode?: number
  command?: string
}

function explain(error: SmtpError): Error {
  const { code, originalCode, response, responseCode, command } = error
  if (responseCode) {
    const what = command === 'STARTTLS' ? 'unencrypted' : code === 'EAUTH' ? 'signIn' : 'message'
    return new DeliveryError((t) => t.mail[what](String(response)), { permanent: responseCode >= 500 })
  }
  if (code === 'EABORT') return new DeliveryError((t) => t.cancelled, { permanent: false })
  if (originalCode) return toHttpError(Object.assign(error, { code: originalCode }))
  return error
}
