import { REPORT_LIMITS } from '#shared/api/report'
import type { ReportSession, Span } from '#shared/api/report'
import type { Prices } from '#shared/config/prices'
import { OUTCOMES } from '#shared/outcome'
import { entryOf } from '../../model/bounded-names'
import { priceList } from '../../model/pricing'
import { rootOf } from '../../model/tree'
import { loadSession } from '../store/records'
import { costWithin, sumsWithin } from './report-cost'
import { standingAt, workOf } from './report-standing'
import type { Family } from './report-standing'
import { timeLost, waitsOf } from './report-waits'
import type { Source } from './source'

type Row = [n: number, id: string, parent: string | null, started: number, last: number, isOpen: 0 | 1, done: 0 | 1]

/** A search of the text is much quicker than parsing thousands of records. A quote in a user's text is escaped there. */
const HAS_FINISHED = `owner IS NULL AND instr(record, '"ending":"finished"') AND instr(record, '"todosLeft":0')`
const COLUMNS = `n, id, owner, started, t, open_in IS NOT NULL, CASE WHEN ${HAS_FINISHED} THEN 1 ELSE 0 END`

const toMember = ([n, id, parent, started, last, isOpen, done]: Row) => ({
  n,
  id,
  parent,
  subagent: parent !== null,
  started,
  last,
  isOpen: isOpen === 1,
  hasFinished: done === 1,
})
type Member = ReturnType<typeof toMember>

/** `unattended`: it ended with something for the person to do, and they have not seen that or taken it up since. */
export type SessionFacts = Omit<ReportSession, 'project'> & { unattended: boolean; since: number }

/** The sessions that may have done something in the span, by the session that a person started. */
function familiesIn({ db }: Source, { from, to }: Span) {
  // Thousands of rows cross the binding much faster as JSON.
  const rows = db.value<string>(
    `SELECT json_group_array(json_array(${COLUMNS})) FROM (
       SELECT * FROM sessions WHERE t >= ?1 UNION ALL SELECT * FROM sessions WHERE open_in IS NOT NULL AND t < ?1
     ) WHERE started <= ?2`,
    from,
    to,
  )!
  const members = (JSON.parse(rows) as Row[]).map(toMember)
  const known = new Map<string, Member | undefined>(members.map((member) => [member.id, member]))
  const find = (id: string) =>
    entryOf(known, id, () => db.all<Row>(`SELECT ${COLUMNS} FROM sessions WHERE id = ?`, id).map(toMember)[0])
  const families = new Map<Member, Member[]>()
  for (const member of members) {
    const root = member.subagent ? rootOf(member, find) : member
    const family = entryOf(families, root, () => [root])
    if (member !== root) family.push(member)
  }
  const rootIdOf = (id: string) => (find(id) ? rootOf(find(id)!, find).id : id)
  return { families, rootIdOf }
}

export function reportSessions(source: Source, query: Span & { prices: Prices; knownUntil: number }) {
  const { db } = source
  const { from, to } = query
  const prices = priceList(query.prices)
  const { families, rootIdOf } = familiesIn(source, query)

  function read(members: Member[]) {
    const scopes = members.map(({ n }) => n)
    const recordOf = ({ id }: Member) => loadSession(db, id)!.record
    const record = recordOf(members[0]!)
    const open = members.flatMap((member, index) => (!member.isOpen ? [] : index ? recordOf(member) : record))
    const family: Family = { scopes, record, open, waits: waitsOf(db, scopes, open, query) }
    return { family, standing: standingAt(db, family, to) }
  }

  /** One that was only open, or only closed, in the range has nothing to tell. */
  function tookPart({ family, standing }: ReturnType<typeof read>): boolean {
    if (standing.state !== 'over' && standing.state !== 'lost') return true
    if (family.waits.length > 0 || (standing.endedAt ?? -1) >= from) return true
    const sums = sumsWithin(source, family.scopes, query)
    return sums.input + sums.output > 0 || OUTCOMES.some((outcome) => sums[outcome] > 0)
  }

  const isInside = ({ started, last, isOpen }: Member) => started >= from && last <= to && !isOpen
  const counts = { all: 0, finished: 0, going: 0, judged: 0 }
  const ranked = [...families].flatMap(([root, members]) => {
    // Most sessions of a long range lie wholly inside it and have finished, and need not be read to be counted.
    const found = root.hasFinished && members.every(isInside) ? undefined : read(members)
    if (found && !tookPart(found)) return []
    const { state = 'over', ending = 'finished', endingFacts, unattended } = found?.standing ?? {}
    const isGoing = state !== 'over' && state !== 'lost'
    counts.all++
    counts.finished += Number(!isGoing && ending === 'finished' && !endingFacts?.todosLeft)
    counts.going += Number(isGoing)
    counts.judged += Number(!isGoing && ending !== null)
    return { members, found, last: root.last, rank: unattended ? 2 : Number(isGoing) }
  })

  const listed = ranked.sort((a, b) => b.rank - a.rank || b.last - a.last).slice(0, REPORT_LIMITS.sessions)
  const sessions = listed.map(({ members, found = read(members) }): SessionFacts => {
    const { family, standing } = found
    const { id, title, cwd, startedAt } = family.record
    const { state, ending, endingFacts, lastMessage, unattended, since } = standing
    return {
      id,
      title,
      cwd,
      subagents: members.length - 1,
      startedAt,
      state,
      ending,
      endingFacts,
      lastMessage,
      ...timeLost(family.waits, { from, to: query.knownUntil }),
      cost: costWithin(source, family.scopes, query, prices),
      ...workOf(db, id, standing, query),
      unattended,
      since,
    }
  })
  return { sessions, counts, cost: costWithin(source, undefined, query, prices), rootOf: rootIdOf }
}
