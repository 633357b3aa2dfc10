import type { WebSocket } from 'ws'
import { instanceIdOf } from '#shared/node/instance-id'
import { PROTOCOL_VERSION } from '#shared/version'
import type { InstanceInfo } from '#shared/wire/events'
import { challengeSchema, helloSchema } from '#shared/wire/link'
import type { HubFrame } from '#shared/wire/link'
import { parseFrame } from './frames'
import { BAD_FRAME } from './peer'

const GREETING_MS = 10_000
const OTHER_VERSION = 4426
const NOT_THAT_INSTANCE = 4403

interface Host {
  sign(challenge: string): string
  onOtherVersion(protocol: number, version: string): void
  /** Returns what takes the frames from here on. */
  admit(instance: InstanceInfo, answers: boolean): (text: string) => void
}

/** The hub proves itself to a new connection, which then proves which instance it is. */
export function greet(socket: WebSocket, { sign, onOtherVersion, admit }: Host): void {
  const deadline = setTimeout(() => socket.terminate(), GREETING_MS).unref()

  function takeChallenge(text: string) {
    const frame = parseFrame(challengeSchema, text)
    if (!frame) return socket.close(BAD_FRAME, 'A challenge comes first')
    const proof: HubFrame = { type: 'proof', protocol: PROTOCOL_VERSION, signature: sign(frame.challenge) }
    socket.send(JSON.stringify(proof))
    receive = takeHello
    if (frame.protocol === PROTOCOL_VERSION) return
    onOtherVersion(frame.protocol, frame.version)
    socket.close(OTHER_VERSION, `The hub speaks version ${PROTOCOL_VERSION}`)
  }

  function takeHello(text: string) {
    const frame = parseFrame(helloSchema, text)
    if (!frame) return socket.close(BAD_FRAME, 'A hello comes second')
    if (instanceIdOf(frame.secret) !== frame.instance.id) return socket.close(NOT_THAT_INSTANCE, 'Wrong secret')
    clearTimeout(deadline)
    receive = admit(frame.instance, frame.answers === true)
  }

  let receive = takeChallenge
  // ws closes the socket itself after an error, such as a frame past the limit.
  socket.on('error', () => {})
  socket.on('close', () => clearTimeout(deadline))
  socket.on('message', (data) => socket.readyState === socket.OPEN && receive(String(data)))
}
