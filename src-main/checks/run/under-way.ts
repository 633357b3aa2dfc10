import type { Language } from '#shared/messages/define'
import type { Run } from '../kind'

/** A run as its probe sees it. The signal is made only for a probe that asks for it. */
export class RunUnderWay implements Run {
  readonly #controller = new AbortController()
  #listener: (() => void) | undefined
  #isAborted = false

  constructor(
    readonly timeoutMs: number,
    readonly language: Language,
    readonly askedAt?: number,
  ) {}

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  readonly onAbort = (listener: () => void): void => {
    if (this.#isAborted) listener()
    else this.#listener = listener
  }

  abort(): void {
    this.#isAborted = true
    this.#controller.abort()
    this.#listener?.()
  }
}
