import type { Run, Span } from './fleet'

// The first promise, stated over the runs and the messages alone. Nothing here comes from the engine.

const SECOND = 1000
const MINUTE = 60 * SECOND
const FIRST_NEWS = 10 * SECOND
const JOINING_NEWS = MINUTE
/** After a sleep, the network gets this long. */
const WAKING = MINUTE
/** What explained a failure does so for this much longer, while things come back up. */
const LINGER = 30 * SECOND
/** A failure this soon after the last is the same trouble, if its end has not been told. */
const RELAPSE = 10 * MINUTE

/** What a message said of one alert. `names` are the checks that its text names. */
export interface Said {
  at: number
  alert: string
  isOver: boolean
  names: string[]
}

/** A spell of failure that had to be told, and was not told in time. */
export interface Breach {
  check: string
  failure: string
  dueAt: number
  /** Infinity if it was never told. */
  lateMs: number
}

const isUnread = ({ failures: [first] }: Run) => first === 'no answer' || first === 'error' || first === 'sensor lost'

export function breachesOf(runs: Run[], messages: Said[], sleeps: Span[], endAt: number): Breach[] {
  const awakeBetween = (from: number, to: number) =>
    sleeps.reduce(
      (ms, sleep) => ms - Math.max(0, Math.min(to, sleep.to + WAKING) - Math.max(from, sleep.from)),
      to - from,
    )
  const overAt = (alert: string, after: number) =>
    messages.find((said) => said.alert === alert && said.isOver && said.at >= after)?.at ?? Infinity
  const raises = messages.filter(({ isOver }) => !isOver).map((said) => ({ ...said, to: overAt(said.alert, said.at) }))
  /** When the person came to know that one of these checks is failing, for all they have been told at `at`. */
  const knownAt = (ids: string[], at: number, notBefore: number) =>
    Math.min(
      raises.find((said) => said.at >= notBefore && said.to > at && said.names.some((id) => ids.includes(id)))?.at ??
        Infinity,
      messages.find((said) => said.at >= at && said.names.some((id) => ids.includes(id)))?.at ?? Infinity,
    )

  const breaches = new Map<string, Breach>()
  const spells = new Map<string, { count: number; from: number; troubleFrom: number; lastAt: number }>()
  const latest = new Map<string, Run>()
  const answeredAt = new Map<string, number>()
  const explainedBy = new Map<string, { at: number; ids: string[] }>()

  for (const run of runs) {
    const { id, host, raiseAfter, dependsOn } = run.device
    latest.set(id, run)
    if (host && run.failures[0] !== 'no answer') answeredAt.set(host, run.at)
    const ways = ['any', ...(isUnread(run) ? ['unread'] : run.failures)].slice(0, run.failures.length && undefined)
    for (const [key, spell] of spells)
      if (key.startsWith(`${id} `) && !ways.includes(key.slice(id.length + 1))) spell.count = 0

    for (const way of ways) {
      const key = `${id} ${way}`
      const before = spells.get(key)
      const troubleFrom =
        before && awakeBetween(before.lastAt, run.at) < Math.max(RELAPSE, 3 * run.device.intervalMs)
          ? before.troubleFrom
          : run.at
      const spell = {
        count: (before?.count ?? 0) + 1,
        from: before?.count ? before.from : run.at,
        troubleFrom,
        lastAt: run.at,
      }
      spells.set(key, spell)
      if (spell.count < raiseAfter || awakeBetween(run.at - 1, run.at) === 0) continue

      // Its host's outage, or that of a check that it depends on, may be told in its place.
      const neighbours = [...latest.values()].filter((other) => other.device.host === host)
      const isHostDown =
        host && run.failures[0] === 'no answer' && (answeredAt.get(host) ?? 0) <= spell.from + FIRST_NEWS
      const needed = dependsOn === undefined ? undefined : latest.get(dependsOn)
      const causes = [
        ...(isHostDown ? neighbours : []),
        ...(needed && isUnread(needed) && isUnread(run) ? [needed] : []),
      ]
      const earlier = explainedBy.get(id)
      const lingering = earlier && run.at - earlier.at <= LINGER + run.device.intervalMs ? earlier.ids : []
      if (causes.length) explainedBy.set(id, { at: run.at, ids: causes.map(({ device }) => device.id) })
      const others = [...causes.map(({ device }) => device.id), ...lingering].filter((other) => other !== id)
      const toldAt = Math.min(knownAt([id], run.at, way === 'any' ? 0 : troubleFrom), knownAt(others, run.at, 0))

      const mayJoin = raises.some((said) => said.at <= run.at + FIRST_NEWS && said.to > run.at)
      const allowed = mayJoin ? JOINING_NEWS : FIRST_NEWS
      const lateMs = toldAt === Infinity ? Infinity : awakeBetween(run.at, Math.max(run.at, toldAt)) - allowed
      const name = `${id} ${spell.from}`
      if (lateMs > 0 && awakeBetween(run.at, endAt) > allowed && !breaches.has(name)) {
        breaches.set(name, { check: id, failure: way, dueAt: run.at, lateMs })
      }
    }
  }
  return [...breaches.values()]
}
