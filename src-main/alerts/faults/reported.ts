import type { AlertKind } from '#shared/config/alerts'
import { HOUR } from '#shared/time'
import type { Fault } from '../fault'
import type { Moment } from '../moment'
import { entryIn } from './memory'
import type { Memory } from './memory'

export const EXPIRY = 12 * HOUR
const MAX_REPORTED = 5000

/** Begins a fault, or brings its facts up to date. */
export function report(memory: Memory, { now }: Moment, fault: Fault): Fault {
  const known = entryIn(memory.reported, fault.key, MAX_REPORTED, () => fault)
  return (memory.reported[fault.key] = { ...known, expiresAt: now + EXPIRY, ...fault })
}

export const reportedAs = (memory: Memory, kinds: readonly AlertKind[]): Fault[] =>
  Object.values(memory.reported).filter(({ facts }) => kinds.includes(facts.kind))

export function recover(memory: Memory, faults: Pick<Fault, 'key'>[]): void {
  for (const { key } of faults) delete memory.reported[key]
}

/** Makes them old news, now or at the latest after a while. */
export function expire(memory: Memory, faults: Pick<Fault, 'key'>[], at = 0): void {
  for (const { key } of faults) {
    const fault = memory.reported[key]
    if (fault) memory.reported[key] = { ...fault, expiresAt: Math.min(fault.expiresAt ?? at, at) }
  }
}

export const hasExpired = ({ expiresAt = Infinity }: Fault, now: number): boolean => expiresAt <= now
