import { HOUR } from '#shared/time'
import { loadInstance } from '../store/records'
import { calls } from './calls'
import { checkResults } from './check-results'
import { checks } from './checks'
import { cost } from './cost'
import { alerts, control, moments } from './logs'
import { rangeStats } from './range-stats'
import type { RangeQuery } from './range-stats'
import { reportIncidents } from './report-incidents'
import { reportSessions } from './report-sessions'
import { recall, restore, session, sessions, work } from './sessions'
import type { Source } from './source'
import { timeline } from './timeline'

const queries = {
  alerts,
  calls,
  checkResults,
  checks,
  control,
  cost,
  moments,
  rangeStats,
  recall,
  reportIncidents,
  reportSessions,
  restore,
  session,
  sessions,
  timeline,
  work,
  instance: ({ db }: Source, id: string) => loadInstance(db, id),
  info: ({ db }: Source) => ({
    bytes: db.usedBytes(),
    oldestCallAt: db.value<number | null>('SELECT min(t) FROM calls') ?? null,
  }),
}

export type QueryName = keyof typeof queries
export type QueryParams<Name extends QueryName> = Parameters<(typeof queries)[Name]>[1]
export type QueryResult<Name extends QueryName> = ReturnType<(typeof queries)[Name]>

export const runQuery = (name: QueryName, source: Source, params: unknown): unknown =>
  queries[name](source, params as never)

/** While the file cannot be written, these are better answered from what has happened since. */
export function isAboutThePresent(name: QueryName, params: unknown): boolean {
  if (name !== 'rangeStats') return false
  const { range } = params as RangeQuery
  return range.to === undefined && range.spanMs <= HOUR
}
