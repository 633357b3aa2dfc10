import { onTheBeat } from '#shared/node/on-the-beat'
import { createSignal } from '#shared/signal'
import type { CoreContext, Sleep } from './context'

const LOOK_EVERY_MS = 1000
const SHORTEST_SLEEP_MS = 15_000

/** A sleep is a hole in the wall clock. That needs no desktop, and also covers a frozen process or a paused VM. */
export function watchForWake(): Pick<CoreContext, 'onWake' | 'noticeWake'> & { close(): void } {
  const woke = createSignal<Sleep>()
  let seenAt = Date.now()

  function noticeWake() {
    const from = seenAt
    seenAt = Date.now()
    if (seenAt - from >= SHORTEST_SLEEP_MS) woke.emit({ from, to: seenAt })
  }

  return { onWake: woke.on, noticeWake, close: onTheBeat(LOOK_EVERY_MS, noticeWake) }
}
