import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import type { Scratch } from '../support/scratch'

/** A loopback relay that behaves like a bad link on request. */
export async function startRelay(scratch: Scratch, toPort: number, delayMs = 0) {
  const clients = new Set<Socket>()
  const frozen = new WeakSet<Socket>()
  let freezesNew = false
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: toPort, noDelay: true })
    clients.add(client)
    if (freezesNew) frozen.add(client)
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      from.on('data', (chunk) => frozen.has(client) || setTimeout(() => to.write(chunk), delayMs))
      from.on('error', () => {}).on('close', () => setTimeout(() => to.destroy(), delayMs))
    }
    client.on('close', () => clients.delete(client))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const reset = () => clients.forEach((client) => client.resetAndDestroy())
  scratch.defer(() => (reset(), server.close()))
  const { port } = server.address() as AddressInfo
  return {
    port,
    connections: () => clients.size,
    /** Drops every byte from now on. A connection that froze stays frozen. */
    freeze() {
      freezesNew = true
      for (const client of clients) frozen.add(client)
    },
    thaw: () => void (freezesNew = false),
    reset,
    /** Refuses new connections, and keeps those that are open. */
    stopListening: () => void server.close(),
    listenAgain: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  }
}
