import type { Topic } from '#shared/api/methods'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'

const MIN_GAP_MS = 25

export interface ChangeFeed {
  changed(topic: Topic): void
  onChanges: Subscribe<Topic[]>
}

/** Gathers changes into one notice every 25 ms at most, and sets no timer while nobody listens. */
export function createChangeFeed(): ChangeFeed {
  const changes = createSignal<Topic[]>()
  const pending = new Set<Topic>()
  let toldAt = -Infinity

  function tell() {
    // The app's summary is made from all the other topics.
    const topics = [...pending.add('app')]
    pending.clear()
    toldAt = performance.now()
    changes.emit(topics)
  }

  return {
    changed(topic) {
      if (!changes.isHeard()) return
      if (pending.size === 0) setTimeout(tell, Math.max(0, toldAt + MIN_GAP_MS - performance.now())).unref()
      pending.add(topic)
    },
    onChanges: changes.on,
  }
}
