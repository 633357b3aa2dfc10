import type { StopAction } from '#shared/config/stop-action'
import type { CoreContext } from '../kernel/context'
import type { Opener } from './attempts'
import { interlocksIn } from './interlocks'

/** A page that is left open asks again at each change, and each answer may take a login. */
const KEPT_MS = 15_000

/** Gives why a device's stop action would fail, as far as that shows without running it. */
export function rehearseStops({ settings, clock }: CoreContext, open: Opener) {
  const kept = new WeakMap<StopAction, { at: number; error: Promise<string | null> }>()

  function rehearse(written: StopAction): Promise<string | null> {
    const known = kept.get(written)
    if (known && clock.awake() - known.at < KEPT_MS) return known.error
    const action = open(written)
    const error = action.rehearse().finally(action.close)
    kept.set(written, { at: clock.awake(), error })
    return error
  }

  return async (): Promise<Map<string, string>> => {
    const found = await Promise.all(
      [...interlocksIn(settings.current.plugin.feedforward)].map(async ([id, { action }]) => {
        const error = action && (await rehearse(action))
        return error ? [[id, error] as const] : []
      }),
    )
    return new Map(found.flat())
  }
}
