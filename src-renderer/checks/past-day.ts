import type { CheckDetail } from '#shared/api/checks'
import type { CheckHistory } from '#shared/api/history'
import { DAY } from '#shared/time'
import { useQuery } from '../store/query'

const THROTTLE_MS = 10_000
const MAX_KEYS = 1000

/** By key. */
export type PastDay = Map<string, CheckHistory>

/** What history knows of each check's last 24 hours, also from before the app was started. */
export function usePastDay(checks: CheckDetail[]): PastDay {
  const keys = checks.slice(0, MAX_KEYS).map((check) => check.key)
  const { data } = useQuery(
    'history.checks',
    { keys, range: { spanMs: DAY }, points: 10 },
    { topics: ['checks'], throttleMs: THROTTLE_MS, enabled: keys.length > 0 },
  )
  return new Map(data?.checks.map((history) => [history.key, history]))
}
