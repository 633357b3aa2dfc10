import type { SessionView, TimeRange } from '#shared/api/activity'
import type { Paged } from '#shared/api/history'
import type { SessionWork } from '#shared/api/progress'
import type { Prices } from '#shared/config/prices'
import { sumOfOutcomes } from '#shared/outcome'
import type { OutcomeCounts } from '#shared/outcome'
import { DAY } from '#shared/time'
import type { Restored } from '../../model/live-state'
import { Bill, priceList } from '../../model/pricing'
import type { PriceList } from '../../model/pricing'
import { viewOf } from '../../model/records'
import type { SessionRecord } from '../../model/records'
import type { StoredSession } from '../../model/session-table'
import { packTally } from '../../model/tally'
import { lineage } from '../../model/tree'
import { changeTotals, workView } from '../../model/work'
import { parseStored } from '../store/database'
import type { Database } from '../store/database'
import { ALL, familyOf, LIST, loadInstance, loadSession, loadUsage } from '../store/records'
import { readSpecial, SINCE_RESET, sumOf } from '../store/tallies'
import { loadWork } from '../store/work'
import { boundsOf } from '../time'
import { pageOf, positionOf, Where } from './source'
import type { Source } from './source'

const RESTORED_OPEN = 500
const RESTORED_CLOSED = 20
const RESTORED_INSTANCES = 200
const RESTORED_FOLDERS = 1000

function withFamily(db: Database, record: SessionRecord, family = familyOf(db, record.id)): StoredSession {
  const sql = `SELECT record -> 'outcomes' FROM sessions WHERE n IN ${LIST}`
  const counts = family.length > 1 ? db.all<[string]>(sql, JSON.stringify(family)) : undefined
  const outcomes = sumOfOutcomes(counts?.map(([text]) => parseStored<OutcomeCounts>(text)) ?? [record.outcomes])
  return { record, usage: loadUsage(db, family), outcomes, work: loadWork(db, record.id) }
}

/** The stored sessions among these, and those that they are subagents of. */
function withOwners(db: Database, ids: string[]): StoredSession[] {
  const find = (id: string) => loadSession(db, id)?.record
  const lines = ids.map(find).flatMap((record) => (record ? lineage(record, find) : []))
  const records = new Map(lines.map((record) => [record.id, record]))
  return Array.from(records.values(), (record) => withFamily(db, record))
}

export function restore({ db, now }: Source): Restored {
  const column = <T extends string | number>(sql: string, ...values: number[]) =>
    db.all<[T]>(sql, ...values).flat() as T[]
  const sessions = [
    ...column<string>('SELECT id FROM sessions WHERE open_in IS NOT NULL ORDER BY t DESC LIMIT ?', RESTORED_OPEN),
    ...column<string>('SELECT id FROM sessions WHERE open_in IS NULL ORDER BY t DESC LIMIT ?', RESTORED_CLOSED),
  ]
  const instances = column<string>(
    'SELECT id FROM instances WHERE NOT gone ORDER BY t DESC LIMIT ?',
    RESTORED_INSTANCES,
  )
  const lately = now - 2 * DAY
  return {
    resetAt: db.meta<number>('resetAt') ?? null,
    sinceReset: packTally(sumOf(readSpecial(db, [ALL], SINCE_RESET))),
    usageSinceReset: loadUsage(db, [ALL]),
    recentUsage: loadUsage(db, column<number>('SELECT n FROM sessions WHERE t >= ?', lately), lately),
    instances: instances.map((id) => loadInstance(db, id)!),
    sessions: withOwners(db, sessions),
    folders: column<string>(
      'SELECT cwd FROM sessions GROUP BY cwd ORDER BY max(t) DESC LIMIT ?',
      RESTORED_FOLDERS,
    ).reverse(),
  }
}

export function recall({ db }: Source, wanted: { ids: string[] } | { openIn: string }): StoredSession[] {
  if ('ids' in wanted) return withOwners(db, wanted.ids)
  return withOwners(db, db.all<[string]>('SELECT id FROM sessions WHERE open_in = ?', wanted.openIn).flat())
}

function storedView(db: Database, record: SessionRecord, prices: PriceList): SessionView & { subagents: number } {
  const family = familyOf(db, record.id)
  const bill = new Bill(prices)
  const stored = withFamily(db, record, family)
  for (const usage of stored.usage) bill.add(usage)
  const surroundings = { inFlight: [], delegate: null, outcomes: stored.outcomes, changes: changeTotals(stored.work) }
  return { ...viewOf(record, bill.spending(), surroundings), subagents: family.length - 1 }
}

export const work = ({ db }: Source, id: string): SessionWork => workView(loadWork(db, id))

export function session({ db }: Source, { id, prices }: { id: string; prices: Prices }): SessionView | null {
  const stored = loadSession(db, id)
  return stored ? storedView(db, stored.record, priceList(prices)) : null
}

interface SessionQuery {
  prices: Prices
  range?: TimeRange
  search?: string
  cwd?: string
  parent?: string
  cursor?: string
  limit: number
}

export function sessions({ db, now }: Source, query: SessionQuery): Paged<SessionView & { subagents: number }> {
  const where = new Where()
    .and('(t, n) < (?, ?)', ...positionOf(query.cursor, [Number.MAX_SAFE_INTEGER, 0]))
    .and('(t >= ? OR open_in IS NOT NULL) AND started < ?', ...boundsOf(query.range, now))
    .search(`concat_ws(' ', id, title, cwd)`, query.search)
  if (query.cwd !== undefined) where.and('cwd = ?', query.cwd)
  if (query.parent !== undefined) where.and('owner = ?', query.parent)
  else where.and('owner IS NULL OR NOT EXISTS (SELECT 1 FROM sessions o WHERE o.id = s.owner)')
  const rows = db.all<[number, number, string]>(
    `SELECT t, n, record FROM sessions s WHERE ${where} ORDER BY t DESC, n DESC LIMIT ?`,
    ...where.values,
    query.limit + 1,
  )
  const prices = priceList(query.prices)
  return pageOf(rows, query.limit, ([, , record]) => storedView(db, parseStored(record), prices))
}
