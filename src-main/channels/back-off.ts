import { MINUTE, SECOND } from '#shared/time'
import type { Attempt } from './courier'

const BACK_OFF = { first: SECOND, most: 5 * MINUTE }
const REFUSED_BACK_OFF = { first: MINUTE, most: 30 * MINUTE }

/** How long to wait after a failed attempt, when `earlier` ones had failed before it. */
export function retryWaitMs(earlier: number, { permanent, retryAfterMs = 0 }: Extract<Attempt, { ok: false }>): number {
  const { first, most } = permanent ? REFUSED_BACK_OFF : BACK_OFF
  return Math.max(retryAfterMs, Math.min(first * 2 ** Math.min(earlier, 20), most))
}
