import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { WebSocket } from 'ws'
import { instanceIdOf } from '#shared/node/instance-id'
import { homePaths } from '#shared/node/paths'
import { spoolFile } from '#shared/node/spool'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import { LINK_SOCKET_PATH } from '#shared/wire/link-path'
import type { Belfry } from '../support/belfry'

/** The least that speaks the plugin's protocol. The same `secret` is the same instance. Without a spool it is anyone with the link token. */
export async function connectAsPlugin(belfry: Belfry, secret: string = randomUUID(), { spool = true } = {}) {
  const { url, token } = await belfry.hub()
  const socket = new WebSocket(new URL(LINK_SOCKET_PATH, url.replace('http', 'ws')), {
    headers: { authorization: `Bearer ${token}` },
  })
  const instance = { id: instanceIdOf(secret), pid: process.pid, startedAt: Date.now(), pluginVersion: VERSION }
  if (spool) {
    const { spool: folder } = homePaths(belfry.home)
    mkdirSync(folder, { recursive: true })
    writeFileSync(
      spoolFile(folder, instance.id),
      JSON.stringify({ type: 'spool', protocol: PROTOCOL_VERSION, instance }),
    )
  }
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'challenge', protocol: PROTOCOL_VERSION, version: VERSION, challenge: 'c' }))
  await once(socket, 'message')
  socket.send(JSON.stringify({ type: 'hello', instance, secret, answers: true }))

  const client = {
    socket,
    acknowledged: 0,
    send: (first: number, events: object[]) => socket.send(JSON.stringify({ type: 'events', first, events })),
  }
  socket.on('error', () => {})
  socket.on('message', (data) => {
    const frame = JSON.parse(String(data))
    if (frame.type === 'ack') client.acknowledged = frame.through
  })
  return client
}
