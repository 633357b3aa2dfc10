import { once } from 'node:events'
import { createServer } from 'node:net'
import type { AddressInfo, Socket } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { openPublisher } from '.'

const [CONNECT, PUBLISH_AT_LEAST_ONCE] = [0x10, 0x32]

// Only a reset makes the system drop what it has not delivered. Wine reports it otherwise.
test.runIf(process.platform === 'linux')('a publish with no acknowledgement fails, and its link is reset', async () => {
  const controller = new AbortController()
  const server = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  const publisher = openPublisher({ host: '127.0.0.1', port, username: undefined, password: undefined, tls: undefined })
  onTestFinished(publisher.close)
  const outcome = publisher.publish('arm/stop', 'now', controller.signal).catch((error) => error.fault)

  const [socket] = (await once(server, 'connection')) as [Socket]
  const headers: number[] = []
  socket.on('data', (bytes: Buffer) => {
    headers.push(bytes[0]!)
    if (headers.length === 1) socket.write(Buffer.from([0x20, 2, 0, 0]))
    if (bytes.includes('now')) controller.abort()
  })
  const [error] = await once(socket, 'error')
  expect([await outcome, error.code]).toEqual(['timeout', 'ECONNRESET'])
  expect(headers).toEqual(expect.arrayContaining([CONNECT, PUBLISH_AT_LEAST_ONCE]))
})
