import type { SessionEnding } from '#shared/api/progress'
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

type Row = [n: number, id: string, parent: string | null, started: number, last: number, isOpen: 0 | 1]
type Member = {
  n: number
  id: string
  parent: string | null
  subagent: boolean
  started: number
  last: number
  isOpen: boolean
}
/** How a session that is over ended: its ending, the to-dos left, and whether the person has seen it. */
type Outcome = [n: number, ending: SessionEnding | null, todosLeft: number | null, seen: 0 | 1 | null]

const COLUMNS = 'n, id, owner, started, t, open_in IS NOT NULL'
const toMember = ([n, id, parent, started, last, isOpen]: Row): Member => ({
  n,
  id,
  parent,
  subagent: parent !== null,
  started,
  last,
  isOpen: isOpen === 1,
})

/** `unattended`: it ended with something for the person to do, and they have not seen that or taken it up since. */
export type SessionFacts = Omit<ReportSession, 'project'> & { unattended: boolean; since: number }

/** The sessions that may have done something in the span, by the session that a person started. */
function familiesIn({ db }: Source, { from, to }: Span) {
  // Thousands of rows cross the binding much faster as JSON.
  const rows = db.value<string>(
    `SELECT json_group_array(json_array(${COLUMNS})) FROM sessions WHERE started <= ?2
     AND n IN (SELECT n FROM sessions WHERE t >= ?1 UNION ALL SELECT n FROM sessions WHERE open_in IS NOT NULL)`,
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

  // Most sessions lie wholly inside a long range, and one query is enough to count and rank those.
  const isInside = ({ started, last, isOpen }: Member) => started >= from && last <= to && !isOpen
  const inside = [...families].flatMap(([root, members]) => (members.every(isInside) ? root.n : []))
  const outcomes = db.value<string>(
    `SELECT json_group_array(json_array(n, record ->> '$.progress.ended.ending', record ->> '$.progress.ended.todosLeft',
       record ->> '$.progress.ended.at' = record ->> '$.progress.seen'))
     FROM sessions WHERE n IN (SELECT value FROM json_each(?))`,
    JSON.stringify(inside),
  )!
  const outcomeOf = new Map((JSON.parse(outcomes) as Outcome[]).map((outcome) => [outcome[0], outcome]))

  const counts = { all: 0, finished: 0, going: 0, judged: 0 }
  const ranked = [...families].flatMap(([root, members]) => {
    let [, ending = null, todosLeft, seen] = outcomeOf.get(root.n) ?? []
    const found = ending ? undefined : read(members)
    if (found && !tookPart(found)) return []
    if (found)
      [ending, todosLeft, seen] = [
        found.standing.ending,
        found.standing.endingFacts?.todosLeft,
        found.standing.unattended ? 0 : 1,
      ]
    const isGoing = found !== undefined && found.standing.state !== 'over' && found.standing.state !== 'lost'
    const isFinished = !isGoing && ending === 'finished' && !todosLeft
    counts.all++
    counts.finished += Number(isFinished)
    counts.going += Number(isGoing)
    counts.judged += Number(!isGoing && ending !== null)
    const isAmiss = !isFinished && ending !== null && ending !== 'stopped'
    return { members, found, last: root.last, rank: isGoing ? 2 : isAmiss && !seen ? 1 : 0 }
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
