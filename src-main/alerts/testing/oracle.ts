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

interface Spell {
  count: number
  from: number
  lastAt: number
  /** When the relapses that led up to it began. */
  troubleFrom: number
}

/** The time between two moments in which the computer was awake, and had been for a minute. */
const awakeBetween = (sleeps: Span[], from: number, to: number) =>
  sleeps.reduce(
    (ms, sleep) => ms - Math.max(0, Math.min(to, sleep.to + WAKING) - Math.max(from, sleep.from)),
    to - from,
  )

/** Adds a run to a check's spells: of failing at all, and of failing in each way. Returns those that go on. */
function countRun(spells: Map<string, Spell>, run: Run, sleeps: Span[]): [string, Spell][] {
  const ways = run.failures.length ? ['any', ...(isUnread(run) ? ['unread'] : run.failures)] : []
  for (const [way, spell] of spells) if (!ways.includes(way)) spell.count = 0
  return ways.map((way) => {
    const before = spells.get(way)
    const isRelapse =
      before && awakeBetween(sleeps, before.lastAt, run.at) < Math.max(RELAPSE, 3 * run.device.intervalMs)
    const spell = {
      count: (before?.count ?? 0) + 1,
      from: before?.count ? before.from : run.at,
      lastAt: run.at,
      troubleFrom: isRelapse ? before.troubleFrom : run.at,
    }
    spells.set(way, spell)
    return [way, spell]
  })
}

function knowledgeFrom(messages: Said[]) {
  const overAt = ({ alert, at }: Said) =>
    messages.find((said) => said.alert === alert && said.isOver && said.at >= at)?.at
  const raises = messages.filter(({ isOver }) => !isOver).map((said) => ({ ...said, to: overAt(said) ?? Infinity }))
  return {
    isAnyOpen: (from: number, to: number) => raises.some((said) => said.at <= to && said.to > from),
    /** When the person learnt that one of these checks is failing at `at`. News from before `notBefore` is too old. */
    knownAt(ids: string[], at: number, notBefore = 0) {
      const namesOne = ({ names }: Said) => names.some((id) => ids.includes(id))
      const standing = raises.find((said) => said.at >= notBefore && said.to > at && namesOne(said))
      return Math.min(
        standing?.at ?? Infinity,
        messages.find((said) => said.at >= at && namesOne(said))?.at ?? Infinity,
      )
    },
  }
}

export function breachesOf(runs: Run[], messages: Said[], sleeps: Span[], endAt: number): Breach[] {
  const { isAnyOpen, knownAt } = knowledgeFrom(messages)
  const breaches = new Map<string, Breach>()
  const checks = new Map<string, { run: Run; spells: Map<string, Spell>; explained?: { at: number; by: string[] } }>()
  const answeredAt = new Map<string | undefined, number>()

  /** The checks whose news may stand in for this run's: of its host while that is down, and one that it depends on. */
  function explainers(run: Run): string[] {
    const { id, host, dependsOn = '' } = run.device
    const ofHost = [...checks.values()].filter((check) => check.run.device.host === host)
    const isSilent = ({ run: { failures }, spells }: (typeof ofHost)[number]) =>
      failures[0] === 'no answer' && (answeredAt.get(host) ?? 0) <= spells.get('unread')!.from + FIRST_NEWS
    const isHostDown = host && run.failures[0] === 'no answer' && ofHost.some(isSilent)
    const needed = checks.get(dependsOn)?.run
    return [
      ...(isHostDown ? ofHost.map((check) => check.run.device.id).filter((other) => other !== id) : []),
      ...(needed && isUnread(needed) && isUnread(run) ? [dependsOn] : []),
    ]
  }

  for (const run of runs) {
    const { id, host, raiseAfter, intervalMs } = run.device
    const check = { spells: new Map<string, Spell>(), ...checks.get(id), run }
    checks.set(id, check)
    if (run.failures[0] !== 'no answer') answeredAt.set(host, run.at)
    const lasting = countRun(check.spells, run, sleeps).filter(([, { count }]) => count >= raiseAfter)
    if (lasting.length === 0 || awakeBetween(sleeps, run.at - 1, run.at) === 0) continue

    const by = explainers(run)
    const lingering = check.explained && run.at - check.explained.at <= LINGER + intervalMs ? check.explained.by : []
    if (by.length) check.explained = { at: run.at, by }
    const allowed = isAnyOpen(run.at, run.at + FIRST_NEWS) ? JOINING_NEWS : FIRST_NEWS
    for (const [way, spell] of lasting) {
      const toldAt = Math.min(
        knownAt([id], run.at, way === 'any' ? 0 : spell.troubleFrom),
        knownAt([...by, ...lingering], run.at),
      )
      const lateMs = awakeBetween(sleeps, run.at, Math.max(run.at, toldAt)) - allowed
      const name = `${id} ${spell.from}`
      if (lateMs <= 0 || awakeBetween(sleeps, run.at, endAt) <= allowed || breaches.has(name)) continue
      breaches.set(name, { check: id, failure: way, dueAt: run.at, lateMs })
    }
  }
  return [...breaches.values()]
}
