import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { printable } from '#shared/printable'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import type { FarFrame, NearFrame } from '#shared/wire/relay'

const MAX_IN_FLIGHT = 128
/** Longer than the longest that a method takes: a pairing, or an install of the plugin. */
const LONGEST_CALL_MS = 15 * 60_000

type Reply = Extract<FarFrame, { type: 'reply' }>

/** The calls to one computer that await their replies. */
export class Calls {
  private readonly waiting = new Map<number, (reply?: Reply) => void>()
  private serial = 0

  constructor(
    private readonly computer: string,
    private readonly send: (frame: NearFrame) => void,
  ) {}

  make(frameOf: (id: number) => NearFrame, language: Language, signal?: AbortSignal): Promise<unknown> {
    const t = computerMessages[language]
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      if (this.waiting.size >= MAX_IN_FLIGHT) throw new Error(t.busy(this.computer))
      const id = ++this.serial
      const settle = (reply?: Reply) => {
        this.waiting.delete(id)
        clearTimeout(deadline)
        signal?.removeEventListener('abort', giveUp)
        if (!reply) reject(new Error(t.notConfirmed(this.computer)))
        else if (reply.error === undefined) resolve(reply.result)
        else reject(new Error(reply.error.slice(0, MAX_TEXT_CHARS).replace(/.+/g, printable)))
      }
      const giveUp = () => {
        settle()
        this.send({ type: 'cancel', id })
      }
      const deadline = setTimeout(giveUp, LONGEST_CALL_MS).unref()
      signal?.addEventListener('abort', giveUp)
      this.waiting.set(id, settle)
      this.send(frameOf(id))
    })
  }

  take(reply: Reply): void {
    this.waiting.get(reply.id)?.(reply)
  }

  /** The connection has ended. Nothing is sent again on the next. */
  abandon(): void {
    for (const settle of this.waiting.values()) settle()
  }
}
