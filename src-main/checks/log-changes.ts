import type { CheckView } from '#shared/api/checks'
import type { Subscribe } from '#shared/signal'
import type { Log } from '../kernel/log'

interface News {
  onResult: Subscribe<CheckView>
  onChange: Subscribe<CheckView>
  onRemoved: Subscribe<string>
}

/** Logs each change of state. Every state is a topic with a ration of its own, so recoveries cannot hide failures. */
export function logChanges(checks: News, log: Log): void {
  /** Only those that are not `ok`: a check that passes from its first run on is no news. */
  const states = new Map<string, string>()

  function note({ key, state, cause, reasons }: CheckView) {
    const before = states.get(key) ?? 'ok'
    const now = cause ?? state
    if (now === before || cause === 'pending') return
    if (state === 'ok') states.delete(key)
    else states.set(key, now)
    log.write(`check ${state}`, `${key}: ${reasons.join('; ') || (state === 'ok' ? `was ${before}` : now)}`)
  }

  checks.onResult(note)
  checks.onChange(note)
  checks.onRemoved((key) => {
    log.write('check removed', `${key}: no longer watched${states.has(key) ? `, was ${states.get(key)}` : ''}`)
    states.delete(key)
  })
}
