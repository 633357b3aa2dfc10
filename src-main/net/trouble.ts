import type { Language } from '#shared/messages/define'
import { deviceMessages, type DeviceMessages } from '#shared/messages/devices'
import { HttpError, toHttpError } from './errors'

export type Say = (messages: DeviceMessages, language: Language) => string

/** A fault of a sensor or connection. Those outlive a change of language, so the words are chosen when it is shown. */
export class Trouble extends Error {
  /** Names the kind of fault, such as `unreachable`, `timeout` or `login`. */
  readonly fault: string
  readonly #say: Say

  constructor(fault: string, say: Say) {
    super(say(deviceMessages.en, 'en'))
    this.fault = fault
    this.#say = say
  }

  describe(language: Language): string {
    return this.#say(deviceMessages[language], language)
  }
}

export function unreachable(target: string, error: Error): Trouble {
  const isSocketError =
    error instanceof HttpError || error instanceof AggregateError || ('code' in error && typeof error.code === 'string')
  return new Trouble('unreachable', (say, language) =>
    say.unreachable(target, isSocketError ? toHttpError(error).describe(language) : error.message),
  )
}

export const connectionLost = (target: string) => new Trouble('unreachable', (say) => say.connectionLost(target))

/** Stops waiting for work that others share, and so cannot be cancelled. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal, reason = () => signal.reason): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(reason())
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

export const orTimeout = <T>(work: Promise<T>, signal: AbortSignal, say: Say): Promise<T> =>
  untilAborted(work, signal, () => new Trouble('timeout', say))
