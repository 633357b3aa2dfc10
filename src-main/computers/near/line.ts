import { printable } from '#shared/printable'
import { reportCaught } from '#shared/signal'
import { SECOND } from '#shared/time'
import { farFrameSchemas, MAX_FRAME_BYTES, RELAY_MARK, RELAY_PROTOCOL, SILENT_AFTER_MS } from '#shared/wire/relay'
import type { FarFrame, Hello, NearFrame } from '#shared/wire/relay'
import { decodeFrame, encodeFrame, Garbled, splitLines } from '../lines'
import { faultOfExit, faults, LinkFault } from './fault'
import type { Pipe } from './way'

/** WSL may have to boot, and a small board takes its time to start Node. */
const HELLO_WITHIN_MS = 30 * SECOND
const MAX_NOISE_BYTES = 2 ** 20
const MAX_UNSENT_BYTES = 16 * 2 ** 20
const SAID_CHARS = 600
/** Each line counts as a kilobyte more. Past this, reading waits, so that a flood takes a bounded share of the time. */
const RATION = { burstBytes: 16 * 2 ** 20, bytesPerMs: 1024, lineBytes: 1024 }

export interface Line {
  send(frame: NearFrame): void
  close(): void
}

export interface LineParts {
  hasOwnCommand: boolean
  secrets: string[]
  /** These two may throw a `LinkFault` or `Garbled`, which ends the line. */
  onHello(hello: Hello): void
  onFrame(frame: FarFrame): void
  /** Not after `close`. */
  onEnd(fault: LinkFault): void
}

/** Frames to and from one run of `belfry relay`. */
export function openLine(pipe: Pipe, parts: LineParts): Line {
  const linesOf = splitLines(MAX_FRAME_BYTES)
  let state: 'waiting' | 'greeted' | 'closed' = 'waiting'
  let printed = ''
  let noiseBytes = 0
  let ration = { bytes: RATION.burstBytes, at: performance.now() }
  let resuming: NodeJS.Timeout | undefined
  let heard = 0
  let deadline = setTimeout(() => end(faults.noHello(said())), HELLO_WITHIN_MS).unref()

  // wsl.exe prints its own errors in UTF-16.
  const note = (text: string) => void (printed = (printed + text.replaceAll('\0', '')).slice(-4 * SAID_CHARS))
  function said(): string {
    const masked = parts.secrets.reduce((text, secret) => (secret ? text.replaceAll(secret, '***') : text), printed)
    return printable(masked.replace(/\s+/g, ' ').trim().slice(-SAID_CHARS))
  }

  function close() {
    if (state === 'closed') return
    state = 'closed'
    clearTimeout(deadline)
    clearTimeout(resuming)
    pipe.close()
  }

  function end(fault: LinkFault) {
    if (state === 'closed') return
    close()
    parts.onEnd(fault)
  }

  /** After a stall of this process, what has come meanwhile is read first. */
  function endIfSilent() {
    const before = heard
    setImmediate(() => heard === before && end(faults.silent()))
  }

  function hear() {
    heard++
    deadline.refresh()
  }

  function greet(text: string) {
    const at = text.indexOf(`${RELAY_MARK}{`)
    if (at < 0) return note(`${text}\n`)
    const frame = decodeFrame(text.slice(at + RELAY_MARK.length), farFrameSchemas)
    if (frame?.type === 'refused') throw faults.refused(frame.why, printable(frame.home.slice(0, SAID_CHARS)))
    if (frame?.type !== 'hello') throw new Garbled('The first frame is no hello')
    if (frame.oldest > RELAY_PROTOCOL.newest) throw faults.tooNew(printable(frame.version))
    if (frame.newest < RELAY_PROTOCOL.oldest) throw faults.tooOld()
    state = 'greeted'
    printed = ''
    clearTimeout(deadline)
    deadline = setTimeout(endIfSilent, SILENT_AFTER_MS).unref()
    parts.onHello({ ...frame, version: printable(frame.version), hostname: printable(frame.hostname) })
  }

  function take(text: string) {
    if (state === 'waiting') return greet(text)
    const frame = decodeFrame(text, farFrameSchemas)
    if (!frame) return
    hear()
    parts.onFrame(frame)
  }

  function spend(bytes: number) {
    const now = performance.now()
    ration = {
      at: now,
      bytes: Math.min(RATION.burstBytes, ration.bytes + (now - ration.at) * RATION.bytesPerMs) - bytes,
    }
    if (ration.bytes >= 0 || state === 'closed') return
    pipe.output.pause()
    resuming = setTimeout(() => pipe.output.resume(), -ration.bytes / RATION.bytesPerMs).unref()
  }

  function read(chunk: Buffer) {
    let lines = 0
    for (const line of linesOf(chunk)) {
      if (state === 'closed') return
      lines++
      take(line.toString().trim())
    }
    // A long frame on a slow link is no silence.
    if (state === 'greeted' && lines === 0) hear()
    if (state === 'waiting' && (noiseBytes += chunk.length) > MAX_NOISE_BYTES) throw new Garbled('Too much noise')
    spend(chunk.length + Math.max(lines, 1) * RATION.lineBytes)
  }

  pipe.output.on('data', (chunk: Buffer) => {
    try {
      if (state !== 'closed') read(chunk)
    } catch (error) {
      if (!(error instanceof LinkFault || error instanceof Garbled)) reportCaught('reading another computer', error)
      end(error instanceof LinkFault ? error : faults.garbled())
    }
  })
  pipe.errors.on('data', (chunk: Buffer) => {
    note(chunk.toString())
    if ((noiseBytes += chunk.length) > MAX_NOISE_BYTES) end(faults.garbled())
  })
  for (const stream of [pipe.input, pipe.output, pipe.errors]) stream.on('error', () => {})
  void pipe.ended.then((code) =>
    end(state === 'waiting' ? faultOfExit(code, said(), parts.hasOwnCommand) : faults.ended(said())),
  )

  return {
    send(frame) {
      if (pipe.input.writableLength > MAX_UNSENT_BYTES) end(faults.silent())
      if (state === 'greeted') pipe.input.write(encodeFrame(frame))
    },
    close,
  }
}
