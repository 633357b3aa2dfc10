import { freshForMs } from '../checks/status'
import type { CheckStatus } from '../checks/status'

export interface CheckReading extends Pick<CheckStatus, 'id' | 'workspace' | 'state' | 'intervalMs' | 'timeoutMs'> {
  /** Null before the first run. */
  ageMs: number | null
}

/** What interlocks go by. With no readings, every interlock holds. */
export interface CheckStates {
  /** Of the user's checks and those of the call's folder. */
  readings: CheckReading[]
  /** How long ago a check last counted as ok, if it ever did. Without it there is no grace. */
  sinceOkMs?(id: string): number | undefined
}

/** A workspace's file can be edited by the agent, so it never stands in for a check of the user's own. */
export function readingOf<Reading extends Pick<CheckReading, 'id' | 'workspace'>>(
  readings: Reading[],
  id: string,
): Reading | undefined {
  const named = readings.filter((reading) => reading.id === id)
  return named.find((reading) => reading.workspace === undefined) ?? named[0]
}

export const isFresh = (reading: CheckReading): boolean =>
  reading.ageMs !== null && reading.ageMs <= freshForMs(reading)

export function countsAsOk({ readings, sinceOkMs }: CheckStates, id: string, graceMs = 0): boolean {
  const reading = readingOf(readings, id)
  if (reading?.state === 'ok' && isFresh(reading)) return true
  const elapsed = sinceOkMs?.(id) ?? Infinity
  return elapsed >= 0 && elapsed < graceMs
}
