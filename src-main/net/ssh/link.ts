import { connect } from 'node:net'
import type { Duplex } from 'node:stream'
import ssh2, { type Client, type ServerHostKeyAlgorithm } from 'ssh2'
import { CONNECT_OPTIONS } from '../connect'
import { connectionLost, type Trouble, unreachable } from '../trouble'
import { keepAlive } from './keep-alive'
import { readKnownHost } from './known-hosts'
import { passwordExpired, startLogin } from './login'
import { nameOf, type Route } from './route'

const HOST_KEY_ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
]

function knownTypesFirst(types: string[]): ServerHostKeyAlgorithm[] {
  const known = HOST_KEY_ALGORITHMS.filter((name) => types.includes(name.includes('rsa') ? 'ssh-rsa' : name))
  return [...new Set([...known, ...HOST_KEY_ALGORITHMS])]
}

interface LinkOptions {
  acceptedFile: string
  /** Aborting it frees the socket at once, and a lost link aborts it. */
  life: AbortController
  onData(): void
}

async function openStream(route: Route, options: LinkOptions): Promise<Duplex> {
  const { host, port, via } = route
  // With Nagle's algorithm, each of a command's small packets waits about 40 ms for a delayed ACK.
  if (!via) return connect({ ...CONNECT_OPTIONS, host, port, noDelay: true })
  const jump = await openLink(via, options)
  return new Promise((resolve, reject) => {
    jump.forwardOut('127.0.0.1', 0, host, port, (error, stream) =>
      error ? reject(unreachable(nameOf(route), error)) : resolve(stream),
    )
  })
}

/** Connects, checks the host key and logs in. */
export async function openLink(route: Route, options: LinkOptions): Promise<Client> {
  const { acceptedFile, life, onData } = options
  const known = await readKnownHost(route, acceptedFile)
  const sock = await openStream(route, options)
  const client = new ssh2.Client()
  return new Promise((resolve, reject) => {
    const fail = (trouble: Trouble) => {
      reject(trouble)
      life.abort(trouble)
    }
    const login = startLogin(route, fail)
    const end = () => {
      reject(life.signal.reason)
      sock.destroy()
    }
    life.signal.addEventListener('abort', end)
    // This stays for good: ssh2 can report an error after the end.
    client.on('error', (error) => {
      if (error.level === 'agent') return
      const outOfTries = /too many authentication failures/i.test(error.message)
      fail(error.level === 'client-authentication' || outOfTries ? login.refusal() : unreachable(nameOf(route), error))
    })
    const lost = () => fail(connectionLost(nameOf(route)))
    client.on('end', lost).on('close', lost)
    client.on('change password', () => fail(passwordExpired(nameOf(route), true)))
    client.on('ready', () => {
      if (!life.signal.aborted) sock.on('data', keepAlive(client, life.signal, lost))
      resolve(client)
    })
    client.connect({
      sock,
      username: route.user,
      readyTimeout: 0,
      algorithms: { serverHostKey: knownTypesFirst(known.types) },
      hostVerifier(key: Buffer) {
        const refusal = known.refusal(key)
        if (refusal) fail(refusal)
        return !refusal
      },
      authHandler(methods, partial, next) {
        login
          .next(methods, partial)
          .then((attempt) => (attempt ? next(attempt) : fail(login.refusal())))
          .catch((error: Error) => fail(unreachable(nameOf(route), error)))
      },
    })
    // Only now, when ssh2 has paused the socket: earlier, this would start the flow without it.
    sock.on('data', onData)
    if (life.signal.aborted) end()
  })
}
