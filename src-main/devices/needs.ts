import { freshForMs } from '#shared/checks/status'
import type { CheckStatus } from '#shared/checks/status'
import { stopMessages } from '#shared/messages/stops'
import type { Checks } from '../checks'
import { workspaceKey } from '../checks/workspaces/review'
import type { CoreContext } from '../kernel/context'
import type { Moment, Use } from './device'
import type { Interlock } from './interlocks'

/** Time for a check that has just been loaded or renamed to appear and start. */
const SETTLING_MS = 2000
const MAX_READING_CHARS = 300

export type CheckFeed = Pick<Checks, 'status' | 'run'>

/** Judges the checks that interlocks need, and remembers since when each has not been ok. */
export function watchNeeds({ clock, settings, log }: CoreContext, checks: CheckFeed) {
  const lostAt = new Map<string, number>()
  /** Since when a device in use has waited for a check that is absent or has not run. */
  const awaitedAt = new Map<string, number>()

  // As in the plugin, a workspace's check never stands in for one of the user's own.
  const statusOf = ({ workspace }: Use, id: string) =>
    checks.status(id) ?? (workspace === undefined ? undefined : checks.status(workspaceKey(id, workspace)))

  const isOk = (status: CheckStatus | undefined) =>
    status?.state === 'ok' && clock.now() - (status.observedAt ?? 0) <= freshForMs(status)

  function msSince(times: Map<string, number>, key: string): number {
    if (!times.has(key)) times.set(key, clock.awake())
    return clock.awake() - times.get(key)!
  }

  function faultOf(use: Use, id: string, graceMs: number): string | undefined {
    const status = statusOf(use, id)
    if (isOk(status)) return undefined
    const t = stopMessages[settings.language].reading
    if (status && status.cause !== 'pending') {
      const reading = status.reasons.join('; ').slice(0, MAX_READING_CHARS)
      return msSince(lostAt, status.key) >= graceMs ? reading || t.none : undefined
    }
    // After a start or an edit no reading has been lost yet. One is asked for, and waited for.
    const key = status?.key ?? id
    if (status && !awaitedAt.has(key)) checks.run([key]).catch((error) => log.caught('running a needed check', error))
    const patienceMs = Math.max(graceMs, SETTLING_MS + (status?.timeoutMs ?? 0))
    return msSince(awaitedAt, key) >= patienceMs ? t[status ? 'none' : 'missing'] : undefined
  }

  return {
    /** With each result or change of a needed check. */
    note({ key, id, state, cause }: CheckStatus) {
      for (const awaited of [key, id]) awaitedAt.delete(awaited)
      if (state === 'ok') lostAt.delete(key)
      else if (cause !== 'pending') msSince(lostAt, key)
    },
    judge: ({ needs, graceMs }: Interlock): Pick<Moment, 'failingFor' | 'isOk'> => ({
      isOk: (use, id) => isOk(statusOf(use, id)),
      failingFor(use) {
        for (const check of needs.filter((id) => !use.despite.includes(id))) {
          const reading = faultOf(use, check, graceMs)
          if (reading !== undefined) return { check, reading }
        }
        return undefined
      },
    }),
  }
}
