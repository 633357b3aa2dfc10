import { join } from 'node:path'
import { ensurePrivateFolder } from '#shared/node/paths'
import { createPool } from '../pool'
import { connectionLost } from '../trouble'
import type { Connection } from './connection'
import { createHost, type Host } from './host'
import { type HostKey, rememberHostKey } from './known-hosts'
import { createLoginHolds, LoginHeld } from './login-holds'
import { type Destination, nameOf, resolveRoute, splitDestination } from './route'

export { type HostKey, UnknownHostKey } from './known-hosts'

// One of each for the whole process: whoever names the same route gets the same connection, or the same refusal.
const leaseHost = createPool<Host>()
const holdLogins = createLoginHolds()

export interface SshServices {
  /** Belfry's folder, which holds the host keys that the user has accepted. */
  home: string
  userEnvironment(): Promise<NodeJS.ProcessEnv>
}

/** A share in the connection to one host. The connection ends when the last share is closed. */
export interface SshTarget {
  /** The host as written, and after the first `connect` as ~/.ssh/config names it. */
  readonly address: string
  /**
   * Logs in, unless the kept connection still stands. Rejects with a `Trouble`, such as `UnknownHostKey`. With
   * `askedAt`, when a person asked for this, a login that was refused before then is tried again at once.
   */
  connect(signal: AbortSignal, askedAt?: number): Promise<Connection>
  /** After `connect`: why the host takes no new login, if it does not. */
  whyNoNewConnection: Host['whyNoNewConnection']
  /** The user has vouched for the key of an `UnknownHostKey`. */
  acceptKey(key: HostKey): Promise<void>
  close(): void
}

/**
 * Starts no I/O before the first `connect`. With `apart`, its connection is shared with nobody. An `urgent` one waits only
 * after a refused password, since a locked account would keep it out for longer.
 */
export function openSshTarget(
  destination: Destination,
  { home, userEnvironment }: SshServices,
  { apart = false, urgent = false } = {},
): SshTarget {
  const acceptedFile = join(home, 'known_hosts')
  const lease = (apart ? createPool<Host>() : leaseHost)()
  let address = splitDestination(destination.host).alias
  let closed = false
  let host: Host | undefined

  return {
    get address() {
      return address
    },
    async connect(signal, askedAt) {
      const route = await resolveRoute(destination, await userEnvironment())
      if (closed) throw connectionLost(nameOf(route))
      address = route.host
      if (askedAt !== undefined) holdLogins.lift(route, askedAt)
      if (urgent) holdLogins.liftForKeys(route)
      host = lease.get(JSON.stringify([route, acceptedFile]), () => createHost(route, acceptedFile, holdLogins))
      return host.connect(signal).catch((error: unknown) => {
        throw urgent && error instanceof LoginHeld && !error.refusal.sentPassword ? error.refusal : error
      })
    },
    whyNoNewConnection: async (signal) => host?.whyNoNewConnection(signal),
    async acceptKey(key) {
      ensurePrivateFolder(home)
      await rememberHostKey(acceptedFile, key)
    },
    close() {
      closed = true
      lease.release()
    },
  }
}
