import { MINUTE, SECOND } from '#shared/time'
import type { Standing } from '../alert'
import type { Ending, Fault, Runs, Symptom } from '../fault'
import { isThisComputer } from '../hosts'
import type { Moment } from '../moment'
import { RELAPSE } from './check-runs'
import { slot } from './memory'
import type { Aspect, CheckRecord, Memory } from './memory'
import { isAgentRunning } from './sessions'

const STALE_DELAY = 30 * SECOND
/** For a check that alerts only while an agent runs: how long its alert outlasts the agent. */
const AGENT_GONE = 5 * MINUTE
/** A slow check keeps its flag for hours after the last failure, which is too long to keep an alert. */
const UNSTABLE_FOR = 10 * MINUTE

/** A host has two topics, so that the end of its outage is told while its battery is still low. */
export function checkTopic({ key, host }: CheckRecord['check'], symptom: Symptom): string {
  if (host === undefined) return `check:${key}`
  const side = symptom === 'value' ? 'values' : 'readings'
  return isThisComputer(host) ? `${side} of check:${key}` : `${side} of host:${host}`
}

function runsOf(memory: Memory, { overall, policy, intervalMs, needs, check }: CheckRecord, aspect: Aspect): Runs {
  const { failed, passed, since, seenAt, spells } = aspect
  const relapsing = spells.length >= RELAPSE.spells && seenAt - (spells[0] ?? 0) < RELAPSE.within + seenAt - since
  const hostAnsweredAt = memory.answeredAt[slot(check.host ?? '')] ?? null
  return {
    failed,
    passed,
    since,
    seenAt,
    overall: { ...overall },
    policy,
    intervalMs,
    needs,
    hostAnsweredAt,
    relapsing,
  }
}

function faultsOfRuns(memory: Memory, record: CheckRecord, { steady }: Moment): Fault[] {
  const { check, policy, intervalMs, overall } = record
  const faults = Object.entries(record.aspects).map(([name, aspect]): Fault => {
    const { symptom, reasons } = aspect
    return {
      key: `fault:${check.key}\n${name}`,
      topic: checkTopic(check, symptom),
      severity: policy.severity,
      facts: { kind: 'check', check: { ...check, reasons }, symptom },
      runs: runsOf(memory, record, aspect),
    }
  })
  const isUnstable = record.unstable && steady - overall.seenAt < Math.max(UNSTABLE_FOR, 3 * intervalMs)
  const latest = isUnstable && faults.find(({ runs }) => runs?.seenAt === overall.seenAt)
  if (!latest || latest.facts.kind !== 'check') return faults
  const severity = policy.severity === 'info' ? 'info' : 'warning'
  return [
    ...faults,
    { ...latest, key: `unstable:${check.key}`, severity, facts: { ...latest.facts, kind: 'unstable' } },
  ]
}

/** Every way in which a check is failing or has lately failed. The next stage decides which of them count. */
export function checkFaults(memory: Memory, standing: Standing, moment: Moment): Fault[] {
  let agentRuns: boolean | undefined
  const agentHasJustRun = moment.steady - (memory.agentRanAt ?? -Infinity) <= AGENT_GONE
  return Object.values(memory.checks).flatMap((record): Fault[] => {
    const { check, policy, condition } = record
    if (condition === 'trust') {
      const topic = `trust:${check.workspace}`
      return [{ key: `trust:${check.key}`, topic, severity: 'warning', facts: { kind: 'trust', check } }]
    }
    const faults = faultsOfRuns(memory, record, moment)
    if (condition === 'stale') {
      const facts = { kind: 'stale', check } as const
      faults.push({ key: `stale:${check.key}`, topic: 'stale', severity: policy.severity, facts, delayMs: STALE_DELAY })
    }
    if (!policy.onlyWhileAgentRuns || (agentRuns ??= isAgentRunning(moment.world))) return faults
    return faults.filter(({ key }) => agentHasJustRun && standing.has(key))
  })
}

/** Only a check that was seen to be better has recovered. */
export function checkEnding(memory: Memory, { key, facts }: Fault, check: string): Ending {
  const record = memory.checks[slot(check)]
  const isStill = facts.kind === 'check' ? record?.aspects[key.slice(`fault:${check}\n`.length)]?.passed === 0 : false
  return slot(check) in memory.withdrawn || isStill || record?.condition === facts.kind ? 'withdrawn' : 'recovered'
}
