import type { CheckView } from '#shared/api/checks'
import { MINUTE } from '#shared/time'
import type { Steady, Streak, Symptom } from '../fault'
import { isRemote } from '../hosts'
import type { Moment } from '../moment'
import { noteTrouble, slot } from './memory'
import type { Aspect, CheckRecord, Memory } from './memory'

export const RELAPSE = { spells: 3, within: 30 * MINUTE }

const MAX_ASPECTS = 40
const MAX_REASONS = 3
/** Stands for all that a check listens to. It listens anew after each start, and has to wait for a message again. */
const WHOLE_READING = ''

type Sighting = Pick<Aspect, 'symptom' | 'reasons'>

export const noRuns = (at: Steady): Streak => ({ failed: 0, passed: 0, since: at, seenAt: at })

function count(streak: Streak, failed: boolean, at: Steady): void {
  if (!failed) Object.assign(streak, { failed: 0, passed: streak.passed + 1 })
  else
    Object.assign(streak, {
      since: streak.failed ? streak.since : at,
      failed: streak.failed + 1,
      passed: 0,
      seenAt: at,
    })
}

/** A sensor that never gave a reading is not a fault. One that did is, also after a restart. */
function lostSensors(memory: Memory, { key, sensors }: CheckView): string[] {
  if (!sensors) return []
  const names = Object.keys(sensors)
  const known = memory.sensors[slot(key)] ?? []
  const aspects = memory.checks[slot(key)]?.aspects ?? {}
  memory.sensors[slot(key)] = names.filter((name) => sensors[name] === true || known.includes(name))
  return names.filter((name) => sensors[name] !== true && (known.includes(name) || `sensor ${name}` in aspects))
}

/** The ways in which a run failed, by name. Each rule's path is one, so a low battery hides no other value. */
function sightingsOf(memory: Memory, { world }: Moment, check: CheckView): Map<string, Sighting> {
  const seen = new Map<string, Sighting>()
  function see(name: string, symptom: Symptom, reasons: string[]) {
    const earlier = seen.get(name) ?? { symptom, reasons: [] }
    seen.set(name, { ...earlier, reasons: [...earlier.reasons, ...reasons].slice(0, MAX_REASONS) })
  }
  const faults = check.state === 'failing' && check.faults.length === 0 ? ['error'] : check.faults
  for (const [index, fault] of faults.entries()) {
    const reasons = check.reasons.slice(index, index + 1)
    if (fault.includes(':')) see(`field ${fault.slice(0, fault.lastIndexOf(':'))}`, 'value', reasons)
    else if (fault !== 'unreachable' && fault !== 'timeout') see('run', 'error', reasons)
    else if (isRemote(check.host) && !world.isOnline()) see('offline', 'offline', reasons)
    else see('run', 'silent', reasons)
  }
  for (const name of lostSensors(memory, check)) see(`sensor ${name}`, 'lost', [String(check.sensors?.[name])])
  return seen
}

function recordOf(memory: Memory, check: CheckView, at: Steady): CheckRecord {
  const { key, id, host, workspace, alert: policy, intervalMs, dependsOn: needs } = check
  const before = memory.checks[slot(key)]
  // Its host is known only once it has run.
  const facts = { key, id, host: host ?? before?.check.host, workspace, reasons: check.reasons.slice(0, MAX_REASONS) }
  const past = before ?? { overall: noRuns(at), aspects: {}, unstable: false }
  return (memory.checks[slot(key)] = { ...past, check: facts, policy, intervalMs, needs })
}

export function withdrawCheck(memory: Memory, key: string): void {
  if (slot(key) in memory.checks) memory.withdrawn[slot(key)] = true
  delete memory.checks[slot(key)]
}

/** A change without a run. Like `noteRun`, it says whether that may matter. */
export function noteChange(memory: Memory, { steady }: Moment, check: CheckView): boolean {
  const { key, cause } = check
  const wasKnown = slot(key) in memory.checks
  const isWatched = check.state !== 'disabled' && check.alert.enabled && cause !== 'untrusted'
  if (!isWatched || cause === 'trustLapsed') withdrawCheck(memory, key)
  const known = memory.sensors[slot(key)]
  if (known && cause === 'pending') memory.sensors[slot(key)] = known.filter((name) => name !== WHOLE_READING)
  const condition = cause === 'trustLapsed' ? 'trust' : cause === 'stale' ? 'stale' : undefined
  if (!isWatched || !(wasKnown || condition)) return wasKnown
  const record = recordOf(memory, check, steady)
  // After a start a check is pending until it has run, which says nothing of what was wrong with it.
  if (cause !== 'pending') record.condition = condition
  return true
}

export function noteRun(memory: Memory, moment: Moment, check: CheckView): boolean {
  const { steady } = moment
  const seen = sightingsOf(memory, moment, check)
  const symptoms = [...seen.values()].map(({ symptom }) => symptom)
  const isUnanswered = symptoms.includes('silent') || symptoms.includes('offline')
  if (check.host !== undefined) {
    const host = slot(check.host)
    if (isUnanswered) memory.answeredAt[host] ??= null
    else if (host in memory.answeredAt) memory.answeredAt[host] = steady
  }
  if (!check.alert.enabled || !(seen.size || slot(check.key) in memory.checks)) return false

  const record = Object.assign(recordOf(memory, check, steady), { unstable: check.unstable, condition: undefined })
  // Waiting for a message neither passes nor fails.
  if (check.state === 'unknown' && !seen.size && WHOLE_READING in (check.sensors ?? {})) return true
  count(record.overall, seen.size > 0, steady)
  if (seen.size) {
    const { id, reasons } = check
    noteTrouble(memory, moment.now, `check:${check.key}`, { type: 'failed', id, reason: reasons[0] ?? '' })
  }

  for (const [name, sighting] of seen) {
    if (Object.keys(record.aspects).length < MAX_ASPECTS)
      record.aspects[name] ??= { ...noRuns(steady), ...sighting, spells: [] }
  }
  for (const [name, aspect] of Object.entries(record.aspects)) {
    const sighting = seen.get(name)
    // A run without a reading says nothing about the values.
    const isUnjudged = aspect.symptom === 'value' && symptoms.length > 0 && !symptoms.includes('value')
    if (!sighting && isUnjudged) continue
    count(Object.assign(aspect, sighting), sighting !== undefined, steady)
    if (aspect.failed === check.alert.raiseAfter) aspect.spells = [...aspect.spells.slice(1 - RELAPSE.spells), steady]
  }
  return true
}

/** Drops the record of a check that has been well for too long to be relapsing. */
export function forgetCalmChecks(memory: Memory, steady: Steady): void {
  const hosts = new Set<string>()
  for (const [key, record] of Object.entries(memory.checks)) {
    const { aspects, policy, overall } = record
    for (const [name, { passed, seenAt }] of Object.entries(aspects)) {
      if (passed >= policy.clearAfter && !overall.failed && steady - seenAt > RELAPSE.within) delete aspects[name]
    }
    if (!record.condition && Object.keys(aspects).length === 0) delete memory.checks[key]
    else hosts.add(slot(record.check.host ?? ''))
  }
  for (const host of Object.keys(memory.answeredAt)) if (!hosts.has(host)) delete memory.answeredAt[host]
}

/** After a start: forgets the checks that went away while Belfry was closed. */
export function forgetMissingChecks(memory: Memory, checks: CheckView[]): void {
  const present = new Set(checks.map(({ key }) => slot(key)))
  for (const [key, { check }] of Object.entries(memory.checks)) if (!present.has(key)) withdrawCheck(memory, check.key)
  for (const key of Object.keys(memory.sensors)) if (!present.has(key)) delete memory.sensors[key]
}
