import type { Fault } from '../fault'
import type { Moment } from '../moment'
import type { Memory } from './memory'

/** Computers that are out of touch. Just after a sleep, that is most likely this one's network. */
export const computerFaults = ({ graceUntil }: Memory, { world, steady }: Moment): Fault[] =>
  (world.computers?.() ?? []).flatMap(({ id, lostForMs, alertAfterMs, absence, cause, wasAtWork }) => {
    if (lostForMs === null) return []
    const key = `computer:${id}`
    const facts = { kind: 'computer', computer: id, absence, cause: cause(), wasAtWork: wasAtWork() } as const
    const hasLasted = facts.cause !== '' && lostForMs >= alertAfterMs && steady >= graceUntil
    const delayMs = hasLasted ? 0 : Number.MAX_SAFE_INTEGER
    return { key, topic: key, severity: facts.wasAtWork ? 'critical' : 'warning', facts, delayMs }
  })
