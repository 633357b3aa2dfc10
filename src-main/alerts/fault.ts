import type { Cost } from '#shared/api/activity'
import type { CheckAlertPolicy } from '#shared/api/checks'
import type { DeviceAlarm } from '#shared/api/devices'
import type { EndingFacts, SessionEnding } from '#shared/api/progress'
import type { BudgetUse } from '#shared/budgets'
import type { Absence } from '#shared/computer-absence'
import type { AlertKind } from '#shared/config/alerts'
import type { Answered } from '#shared/request-words'
import { SEVERITIES } from '#shared/severity'
import type { Severity } from '#shared/severity'
import type { EventOf } from '#shared/wire/events'

/** Milliseconds on a clock that stands still while the computer sleeps or Belfry is closed. */
export type Steady = number

export interface CheckFacts {
  key: string
  id: string
  host?: string
  workspace?: string
  reasons: string[]
}

/** The top-level session, also when the trouble is a subagent's. */
export interface AgentFacts {
  session: string
  title: string | null
  cwd: string
  /** A name that tells its folder from the others. */
  project?: string
  /** The tool and what it was given. */
  call?: string
}

/**
 * How a run failed. `value`: it read something that breaks a rule. All the others leave it without a reading.
 * `offline`: this computer has no network. `silent`: nothing answered. `error`: the answer was an error, such as a bad
 * status or exit code. `lost`: a sensor that used to give a reading no longer does.
 */
export type Symptom = 'value' | 'offline' | 'silent' | 'error' | 'lost'

type Held = Exclude<EventOf<'rule-hit'>['effect'], 'allowed'>

/** The model's words are never among these, since facts go to every channel. `delegating`: a subagent works on. */
type TurnEnd = {
  completed: boolean
  ending?: SessionEnding | null
  endingFacts?: EndingFacts | null
  delegating?: boolean
}

/** What is wrong, in no language yet. */
export type Facts =
  | { kind: 'check' | 'unstable'; check: CheckFacts; symptom: Symptom }
  | { kind: 'stale' | 'trust'; check: CheckFacts }
  | { kind: 'file'; file: string | null; messages: string[] }
  | { kind: 'device'; alarm: DeviceAlarm }
  | { kind: 'computer'; computer: string; absence?: Absence; cause: string; wasAtWork: boolean }
  /** With no `trouble`, it is not delivering. */
  | { kind: 'channel'; channel: string; error: string; trouble?: 'deaf' | 'rival' | 'altered' }
  | { kind: 'waiting'; agent: AgentFacts; wants: 'approval' | 'question'; request?: string; answered?: Answered }
  | ({ kind: 'finished'; agent: AgentFacts; durationMs: number; tokens: number; cost: Cost } & TurnEnd)
  | { kind: 'error'; agent: AgentFacts; message: string }
  | { kind: 'stuck' | 'struggling' | 'died'; agent: AgentFacts }
  | { kind: 'stalled'; agent: AgentFacts; silentMs: number }
  | { kind: 'loss'; agent: AgentFacts; lost: number; calls: number }
  | { kind: 'budget'; agent: AgentFacts; period: 'session'; amount: BudgetUse }
  | { kind: 'budget'; period: 'day'; amount: BudgetUse }
  | { kind: 'interlock'; agent: AgentFacts; rule: string; interlock: string; effect: Held; reason?: string }

/** Runs in a row that had a fault, or since then did not. */
export interface Streak {
  failed: number
  passed: number
  since: Steady
  seenAt: Steady
}

/** The runs behind a check's fault. */
export interface Runs extends Streak {
  /** The same for the check as a whole, however it failed. */
  overall: Streak
  policy: CheckAlertPolicy
  intervalMs: number
  /** Keys of the checks that it depends on. */
  needs: string[]
  /** When any check last got an answer from its host. */
  hostAnsweredAt: Steady | null
  /** It keeps coming back. */
  relapsing: boolean
}

/** A budget names the `sessions` that it holds. */
export type Pause = { sessions?: string[] } & (
  | { state: 'asked' | 'confirmed' | 'resuming' }
  | { state: 'failed' | 'notResumed'; error: string }
)

/** One thing that is wrong. Its key and topic start with a fixed word, so neither can be `__proto__`. */
export interface Fault {
  key: string
  /** Faults with one topic share an alert. */
  topic: string
  severity: Severity
  facts: Facts
  /** It counts once it has lasted this long. */
  delayMs?: number
  runs?: Runs
  /** The session whose events end it. */
  source?: string
  /** Numbers an agent's fault anew each time that it happens. `afterWork`: the model has answered since the last. */
  occurrence?: { serial: number; times: number; afterWork: boolean }
  /** For what may never end by itself, such as the error of a session that has exited. Wall time. */
  expiresAt?: number
  pause?: Pause
}

/** `withdrawn`: it is no longer watched. `expired`: nobody came, and it is old news. */
export type Ending = 'recovered' | 'withdrawn' | 'expired'

/** Something that went wrong, kept for a while to explain an agent's alert. */
export interface Trouble {
  key: string
  at: number
  lastAt: number
  what: { type: 'failed'; id: string; reason: string } | { type: 'retry'; error: string } | { type: 'slept' } | Facts
}

const WAITS_ON_PERSON: AlertKind[] = ['waiting', 'finished', 'error', 'stuck', 'died']

export interface Urgency {
  severity: Severity
  waitingOnPerson: boolean
}

export const urgencyOf = ({ severity, facts }: Fault): Urgency => ({
  severity,
  waitingOnPerson: WAITS_ON_PERSON.includes(facts.kind),
})

export const rank = ({ severity, waitingOnPerson }: Urgency): number =>
  2 * SEVERITIES.indexOf(severity) + Number(waitingOnPerson)

export const agentOf = ({ facts }: Fault): AgentFacts | undefined => ('agent' in facts ? facts.agent : undefined)
export const checkOf = ({ facts }: Fault): CheckFacts | undefined => ('check' in facts ? facts.check : undefined)
export const hostOf = (fault: Fault): string | undefined => checkOf(fault)?.host
export const symptomOf = ({ facts }: Fault): Symptom | undefined => ('symptom' in facts ? facts.symptom : undefined)

/** A check has no reading. */
export const isUnread = (fault: Fault): boolean => (symptomOf(fault) ?? 'value') !== 'value'

/** A check got no answer at all. */
export const isUnanswered = (fault: Fault): boolean => symptomOf(fault) === 'silent' || symptomOf(fault) === 'offline'
