import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { toHttpError } from './errors'
import { sharedLookup } from './lookup'

/** For every connection that the app makes: no name holds up another, and each of its addresses is tried in turn. */
export const CONNECT_OPTIONS = {
  lookup: sharedLookup,
  autoSelectFamily: true,
  // Node abandons an address after 250 ms by default, which a distant server or weak Wi-Fi can exceed.
  autoSelectFamilyAttemptTimeout: 1500,
} as const

/** The host as sockets want it: an IPv6 address loses its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '')

export const hostAndPort = ({ host, port }: { host: string; port: number }): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`

/** `signal` ends the attempt. Rejects with an `HttpError`. */
export async function connectTo(host: string, port: number, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ ...CONNECT_OPTIONS, host, port }).on('error', () => {})
  await once(socket, 'connect', { signal }).catch((error: unknown) => {
    socket.destroy()
    throw toHttpError(error)
  })
  return socket
}
