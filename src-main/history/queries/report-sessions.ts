import { REPORT_LIMITS } from '#shared/api/report'
import type { ReportSession, Span } from '#shared/api/report'
import type { Prices } from '#shared/config/prices'
import { isDone } from '#shared/progress-text'
import { priceList } from '../../model/pricing'
import type { Database } from '../store/database'
import { loadSession } from '../store/records'
import { SESSION_GRADE } from '../store/schema'
import { costWithin, workedWithin } from './report-cost'
import { standingAt, workOf } from './report-standing'
import type { Family } from './report-standing'
import { timeLost, waitsOf } from './report-waits'
import { gapsIn } from './source'
import type { Source } from './source'

const MAX_FAMILY = 5000

/** Those that a person started and that are over. A file of version 1, read with no app, lacks their index. */
function overOf(db: Database): string {
  const index = db.value(`SELECT 1 FROM sqlite_schema WHERE name = 'sessions_over'`) ? 'INDEXED BY sessions_over' : ''
  return `FROM sessions ${index} WHERE owner IS NULL AND open_in IS NULL`
}

/** Of those, the ones that began and ended within the span. The index counts and ranks them unread. */
const insideOf = (db: Database) => `${overOf(db)} AND t >= ?1 AND t <= ?2 AND started >= ?1`

/** `unattended`: it has left something for the person to do, who has not seen that or taken it up since. */
type SessionFacts = Omit<ReportSession, 'project'> & { unattended: boolean; since: number }

/** The others that may have done something in the span: those that cross its ends, are open, or have lost their owner. */
const reachingIn = (db: Database, { from, to }: Span) =>
  db
    .all<[string]>(
      `SELECT id FROM sessions WHERE started <= ?2 AND n IN (
         SELECT n ${overOf(db)} AND t >= ?1 AND (t > ?2 OR started < ?1)
         UNION ALL SELECT n FROM sessions INDEXED BY sessions_open WHERE open_in IS NOT NULL AND owner IS NULL
         UNION ALL SELECT n FROM sessions s INDEXED BY sessions_by_owner WHERE owner IS NOT NULL
           AND NOT EXISTS (SELECT 1 FROM sessions o WHERE o.id = s.owner)
       ) AND (t >= ?1 OR open_in IS NOT NULL)`,
      from,
      to,
    )
    .flat()

function readSession(db: Database, id: string, span: Span) {
  const { n, record } = loadSession(db, id)!
  const subagents = db.all<[n: number, id: string, isOpen: number]>(
    `WITH RECURSIVE family (n, id, started, t, open_in) AS (
       SELECT n, id, started, t, open_in FROM sessions WHERE owner = ?1
       UNION SELECT s.n, s.id, s.started, s.t, s.open_in FROM sessions s JOIN family ON s.owner = family.id LIMIT ${MAX_FAMILY}
     ) SELECT n, id, open_in IS NOT NULL FROM family WHERE started <= ?3 AND (t >= ?2 OR open_in IS NOT NULL)`,
    id,
    span.from,
    span.to,
  )
  const scopes = [n, ...subagents.map(([scope]) => scope)]
  const open = subagents.flatMap(([, other, isOpen]) => (isOpen ? loadSession(db, other)!.record : []))
  if (!record.closed) open.push(record)
  const family: Family = { scopes, record, open, waits: waitsOf(db, scopes, open, span) }
  const standing = standingAt(db, family, span.to)
  return { family, standing, isGoing: standing.state !== 'over' && standing.state !== 'lost' }
}

export interface ReportQuery extends Span {
  prices: Prices
  /** With no app running, nothing is known to have gone on after it stopped. */
  closed?: boolean
}

export type SessionsFacts = ReturnType<typeof reportSessions>

export function reportSessions(source: Source, query: ReportQuery) {
  const { db } = source
  const { from, to } = query
  const prices = priceList(query.prices)
  const knownUntil = query.closed ? Math.min(to, db.value<number | null>('SELECT max(t) FROM awake') ?? from) : to

  /** One that was only open, or only closed, in the range has nothing to tell. */
  function tookPart({ family, standing, isGoing }: ReturnType<typeof readSession>): boolean {
    if (isGoing || family.waits.length > 0 || (standing.endedAt ?? -1) >= from) return true
    return workedWithin(source, family.scopes, query)
  }

  const isInside = (grade: string) => `${insideOf(db)} AND ${SESSION_GRADE} ${grade}`
  const countOf = (grade: string) => db.value<number>(`SELECT count(*) ${isInside(grade)}`, from, to)!
  const latest = (grade: string, most: number) =>
    db.all<[string]>(`SELECT id ${isInside(grade)} ORDER BY t DESC LIMIT ?3`, from, to, most).flat()
  const unseen = latest(`= 'unseen'`, REPORT_LIMITS.sessions)
  const inside = [...unseen, ...latest(`!= 'unseen'`, REPORT_LIMITS.sessions - unseen.length)].map((id) =>
    readSession(db, id, query),
  )
  const worked = inside.filter(tookPart)
  const others = reachingIn(db, query)
    .map((id) => readSession(db, id, query))
    .filter(tookPart)
  const over = others.filter(({ isGoing }) => !isGoing).map(({ standing }) => standing)
  const counts = {
    all: countOf('NOT NULL') - (inside.length - worked.length) + others.length,
    finished: countOf(`= 'finished'`) + over.filter(({ ending, endingFacts }) => isDone(ending, endingFacts)).length,
    going: others.length - over.length,
    judged: countOf(`!= 'unknown'`) + over.filter(({ ending }) => ending !== null).length,
  }

  const rank = ({ standing, isGoing }: (typeof others)[number]) => (standing.unattended ? 2 : Number(isGoing))
  const listed = [...worked, ...others]
    .sort((a, b) => rank(b) - rank(a) || b.family.record.lastActiveAt - a.family.record.lastActiveAt)
    .slice(0, REPORT_LIMITS.sessions)
  const sessions = listed.map(({ family, standing }): SessionFacts => {
    const { id, title, cwd, startedAt } = family.record
    const { state, pausedBy, ending, endingFacts, lastMessage, unattended, since } = standing
    return {
      id,
      title,
      cwd,
      subagents: family.scopes.length - 1,
      startedAt,
      state,
      pausedBy,
      ending,
      endingFacts,
      lastMessage,
      ...timeLost(family.waits, { from, to: knownUntil }),
      cost: costWithin(source, family.scopes, query, prices),
      ...workOf(db, id, standing, query),
      unattended,
      since,
    }
  })
  const gaps = gapsIn(source, { from, to, stepMs: 0, t: [] })
  return { sessions, counts, gaps, cost: costWithin(source, undefined, query, prices) }
}
