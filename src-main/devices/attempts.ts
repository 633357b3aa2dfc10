import { isDeepStrictEqual } from 'node:util'
import type { StopAction } from '#shared/config/stop-action'
import type { OpenAction } from './action'

/** Below sshd's ten sessions, and more than fit in the default timeout. */
const MAX_AT_ONCE = 8

export type Opener = (action: StopAction) => OpenAction

/** One device's attempts under way, and the connection that they use. */
export class Attempts {
  readonly #open: Opener
  readonly #pending = new Set<AbortController>()
  #held?: { written: StopAction; action: OpenAction }

  constructor(open: Opener) {
    this.#open = open
  }

  /** Keeps this action ready. */
  hold(written: StopAction): OpenAction {
    if (this.#held && (this.#held.written === written || isDeepStrictEqual(this.#held.written, written))) {
      return this.#held.action
    }
    this.release()
    this.#held = { written, action: this.#open(written) }
    this.#held.action.prepare()
    return this.#held.action
  }

  /** Null when it succeeded. */
  async run(written: StopAction, askedAt: number): Promise<string | null> {
    const action = this.hold(written)
    const controller = new AbortController()
    const apart = this.#pending.size > 0
    // The oldest keeps all its time, in case the action is only slow.
    const [, spare] = this.#pending
    if (spare && this.#pending.size >= MAX_AT_ONCE) spare.abort()
    this.#pending.add(controller)
    try {
      return await action.run({ signal: controller.signal, apart, askedAt })
    } finally {
      this.#pending.delete(controller)
    }
  }

  /** An attempt that is no longer needed must not stop the device at some later time. */
  withdraw(): void {
    for (const controller of this.#pending) controller.abort()
    this.#pending.clear()
  }

  release(): void {
    this.withdraw()
    this.#held?.action.close()
    this.#held = undefined
  }
}
