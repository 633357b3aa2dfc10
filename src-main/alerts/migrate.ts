import * as z from 'zod/mini'
import { alertSchema } from '#shared/checks/fields'
import { MINUTE } from '#shared/time'
import type { Alert, Hearing, Member } from './alert'
import { rank } from './fault'
import type { CheckFacts, Facts, Fault, Symptom } from './fault'
import { noRuns } from './faults/check-runs'
import { checkTopic } from './faults/checks'
import { slot } from './faults/memory'
import type { CheckRecord, Memory } from './faults/memory'
import { waitKey } from './faults/sessions'
import type { World } from './moment'
import { OVERFLOW } from './pipeline/group'
import { newRecipient, TOAST } from './recipients'
import type { Recipient } from './recipients'
import { emptyState } from './state'
import type { AlertState } from './state'

interface OldCause extends Pick<Fault, 'key' | 'severity' | 'source' | 'expiresAt'> {
  group: string
  facts:
    | Exclude<Facts, { symptom: Symptom }>
    | { kind: 'check' | 'unstable'; check: CheckFacts; unreadable?: boolean; offline?: boolean }
}

type Kept = 'id' | 'severity' | 'waitingOnPerson' | 'count' | 'raisedAt' | 'related'
type Silencing = 'acknowledgedAt' | 'snoozedUntil' | 'muted' | 'reminders' | 'remindAt'

interface OldAlert extends Pick<Alert, Kept | Silencing> {
  group: string
  causes: Record<string, OldCause>
  ended: Record<string, OldCause>
  onset: number
  announced: number
  pause?: Fault['pause']
  round: number
  resolved: (NonNullable<Alert['resolved']> & { tellAt: number }) | null
  heard: Record<string, { told: { urgency: number; round: number } | null; over: boolean; failures: number }>
}

/** What version 1 of `alerts.json` holds, as far as it still matters. */
export interface Version1 extends Pick<AlertState, 'steady' | 'serial' | 'away'> {
  open: Record<string, OldAlert>
  closed: OldAlert[]
  pending: Record<string, { cause: OldCause }>
  groupOf: Record<string, string>
  turns: Memory['turns']
  pausedFor: string[]
  troubles: Memory['troubles']
  audiences: Record<string, Omit<Recipient, 'dead' | 'gapMs'>>
}

/** Its editions: the first news, the news that it got worse, and then one for each reminder. */
const EDITION = { first: 1, latest: 2 }

function faultFrom({ group, facts, ...cause }: OldCause, world: World): Fault {
  if (facts.kind === 'check' || facts.kind === 'unstable') {
    const { kind, check, offline, unreadable = true } = facts
    const symptom = offline ? 'offline' : unreadable ? 'silent' : 'value'
    const key = offline ? `fault:${check.key}\noffline` : cause.key
    return { ...cause, key, topic: checkTopic(check, symptom), facts: { kind, check, symptom } }
  }
  const waiting = facts.kind === 'waiting' ? world.session(cause.source ?? '') : undefined
  return { ...cause, ...(waiting && { key: waitKey(waiting) }), topic: group, facts: facts as Facts }
}

/** Puts a fault where the first stage will find it again. Waits, stalls and files are found from the present. */
function remember({ checks, reported }: Memory, fault: Fault, steady: number): void {
  const { facts } = fault
  if ('check' in facts) {
    // The start brings its real settings.
    const unknown = { policy: z.parse(alertSchema, undefined), intervalMs: MINUTE, needs: [], unstable: false }
    const blank: CheckRecord = { ...unknown, check: facts.check, overall: noRuns(steady), aspects: {} }
    const record = (checks[slot(facts.check.key)] ??= blank)
    if (!('symptom' in facts)) return void (record.condition = facts.kind)
    const isUnstable = facts.kind === 'unstable'
    record.unstable ||= isUnstable
    const name = isUnstable ? 'run' : fault.key.slice(`fault:${facts.check.key}\n`.length)
    record.aspects[name] ??= { ...noRuns(steady), symptom: facts.symptom, reasons: facts.check.reasons, spells: [] }
  } else if (fault.expiresAt !== undefined && facts.kind !== 'stalled') reported[fault.key] = fault
}

function alertFrom(old: OldAlert, world: World): Alert {
  const { group, causes, ended, onset, announced, pause, round, resolved, heard, ...kept } = old
  const edition = EDITION.latest + round
  const members = [
    ...Object.values(ended).map((cause) => ({
      fault: faultFrom(cause, world),
      ending: resolved?.ending ?? 'recovered',
    })),
    ...Object.values(causes).map((cause) => ({ fault: { ...faultFrom(cause, world), pause } })),
  ].map((member): [string, Member] => [member.fault.key, { ...member, edition: EDITION.first }])
  const hearings = Object.entries(heard).map(([key, { told, over, failures }]): [string, Hearing] => {
    const had = !told ? 0 : told.urgency < rank(old) ? EDITION.first : EDITION.latest + told.round
    return [key, { told: had, due: had || edition, failures, end: over ? 'done' : undefined }]
  })
  return {
    ...kept,
    id: group === OVERFLOW ? `${kept.id}-${OVERFLOW}` : kept.id,
    members: Object.fromEntries(members),
    edition,
    news: { edition: EDITION.latest, at: announced },
    openedAt: onset,
    unansweredSince: announced,
    calmAt: resolved?.tellAt ?? onset,
    resolved: resolved && { at: resolved.at, steady: resolved.steady, ending: resolved.ending },
    heard: Object.fromEntries(hearings),
  }
}

export function fromVersion1(old: Version1, world: World): AlertState {
  const { steady, serial, away, pausedFor, troubles } = old
  const state: AlertState = { ...emptyState(), steady, serial, away }
  const turns = Object.entries(old.turns).map(([key, turn]) => [slot(key.slice('session:'.length)), turn])
  Object.assign(state.memory, { pausedFor, troubles, turns: Object.fromEntries(turns) })
  state.alerts = [...old.closed, ...Object.values(old.open)].map((alert) => alertFrom(alert, world))

  const standing = state.alerts.flatMap(({ members }) => Object.values(members)).filter(({ ending }) => !ending)
  const pending = Object.values(old.pending).map(({ cause }) => faultFrom(cause, world))
  for (const fault of [...standing.map((member) => member.fault), ...pending]) remember(state.memory, fault, steady)

  for (const entry of world.channels()) {
    const key = `channel:${entry.id}`
    state.recipients[key] = { ...newRecipient(), ...old.audiences[key], dead: key in old.groupOf, channel: entry }
  }
  state.recipients[TOAST] = newRecipient()
  return state
}
