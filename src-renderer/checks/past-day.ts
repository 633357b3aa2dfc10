import type { CheckDetail } from '#shared/api/checks'
import type { CheckHistory } from '#shared/api/history'
import { fullId } from '#shared/computer-ids'
import { beside } from '#shared/placed'
import { DAY } from '#shared/time'
import type { Pace } from '../store/cache'
import { useComputer } from '../store/computer'
import { useOthers, useQuery } from '../store/query'

const THROTTLE_MS = 10_000
const MAX_KEYS = 1000

/** By full key. */
export type PastDay = Map<string, CheckHistory>

/** What history knows of each check's last 24 hours, also from before the app was started. */
export function usePastDay(checks: CheckDetail[]): PastDay {
  const pace: Pace = { topics: ['checks'], throttleMs: THROTTLE_MS }
  const paramsFor = (computer: string | null) => ({
    keys: beside({ computer }, checks)
      .slice(0, MAX_KEYS)
      .map(({ key }) => key),
    range: { spanMs: DAY },
    points: 10,
  })
  const computer = useComputer()
  const { data } = useQuery('history.checks', paramsFor(computer), { ...pace, enabled: checks.length > 0 })
  const answers = [{ computer, data }, ...useOthers('history.checks', paramsFor, pace)]
  return new Map(
    answers.flatMap((answer) =>
      (answer.data?.checks ?? []).map((history) => [fullId(history.key, answer.computer), history]),
    ),
  )
}
