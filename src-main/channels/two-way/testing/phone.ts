import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { text } from 'node:stream/consumers'

/** A message as the person sees it. */
export interface Seen {
  id: string
  text: string
  buttons: { label: string; value: string }[]
}

/** A stand-in for a chat service, from the side of the person who holds the phone. */
export interface Phone {
  url: string
  /** The fields of a channel that is paired with the person. */
  channel: Record<string, unknown>
  /** What the bot has sent, as it is now. */
  messages(): Seen[]
  isHeard(): boolean
  /** How often a listener has begun. */
  connections(): number
  /** Resolves with the line that the presser is shown. */
  press(message: string, value: string, by?: 'stranger'): Promise<string>
  write(text: string, options?: { replyTo?: string; by?: 'stranger' }): void
  /** Delivers the last press or message once more, as the service does when it thinks it lost. */
  deliverAgain(): void
  /** Until it is called with false, listening fails. Sending still works. */
  breakListening(isBroken: boolean): void
  close(): Promise<void>
}

type Handle = (url: URL, body: string, request: IncomingMessage, response: ServerResponse) => unknown

/** On loopback. `handle` gives the status and the JSON of the reply. */
export async function serveApi(handle: Handle) {
  const sockets = new Set<Socket>()
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '')
    const reply = await handle(new URL(request.url!, 'http://stand-in'), body, request, response)
    const [status, json] = reply as [number, object]
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json))
  })
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      for (const socket of sockets) socket.destroy()
      await once(server.close(), 'close')
    },
  }
}

export function valueOf({ buttons, text: shown }: Seen, label: string | RegExp): string {
  const button = buttons.find((each) => (typeof label === 'string' ? each.label === label : label.test(each.label)))
  if (!button) throw new Error(`No button ${label} among ${buttons.map((each) => each.label)} on:\n${shown}`)
  return button.value
}
