import { membersOf } from './alert'
import type { Alert } from './alert'
import { checkOf } from './fault'
import type { CheckFacts, Fault } from './fault'
import { slot } from './faults/memory'
import type { AlertState } from './state'

function rekey<Value>(table: Record<string, Value>, from: string, to: string): void {
  const value = table[from]
  delete table[to]
  delete table[from]
  if (value !== undefined) table[to] = value
}

/** Carries all that is known of one of the user's checks to its new name, so that its alerts neither end nor begin. */
export function renameCheck(state: AlertState, from: string, to: string): void {
  const { memory } = state
  const named = (check: CheckFacts) => (check.key === from ? { ...check, key: to, id: to } : check)
  const needed = (keys: string[]) => keys.map((key) => (key === from ? to : key))

  function moved(fault: Fault): Fault {
    const { key, topic, facts } = fault
    const runs = fault.runs && { ...fault.runs, needs: needed(fault.runs.needs) }
    if (!('check' in facts) || facts.check.key !== from) return runs ? { ...fault, runs } : fault
    // A fault's key has the check's after the first colon, and so has a topic that is the check's own.
    const renamed = (text: string) => text.replace(`:${from}`, () => `:${to}`)
    return {
      ...fault,
      key: renamed(key),
      topic: /^(\w+ of )?check:/.test(topic) ? renamed(topic) : topic,
      facts: { ...facts, check: named(facts.check) },
      runs,
    }
  }

  /** A check that had the new name before must not take the place of this one. */
  function withoutNamesake(alert: Alert): Alert {
    const members = membersOf(alert)
    if (!members.some(({ fault }) => checkOf(fault)?.key === from)) return alert
    const others = members.filter(({ fault }) => checkOf(fault)?.key !== to)
    return { ...alert, members: Object.fromEntries(others.map((member) => [member.fault.key, member])) }
  }

  rekey(memory.checks, slot(from), slot(to))
  rekey(memory.sensors, slot(from), slot(to))
  for (const kind of ['stale', 'unstable']) rekey(state.firstSeen, `${kind}:${from}`, `${kind}:${to}`)
  for (const record of Object.values(memory.checks))
    Object.assign(record, { check: named(record.check), needs: needed(record.needs) })
  state.alerts = state.alerts.map((alert) => {
    const kept = withoutNamesake(alert)
    const members = membersOf(kept).map((member) => ({ ...member, fault: moved(member.fault) }))
    return { ...kept, members: Object.fromEntries(members.map((member) => [member.fault.key, member])) }
  })
}
