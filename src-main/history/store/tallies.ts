import { HOUR, MINUTE, SECOND } from '#shared/time'
import { entryOf } from '../../model/bounded-names'
import { emptyTally, mergeTally, packTally } from '../../model/tally'
import type { PackedFigures, PackedNames, PackedTally, Tally } from '../../model/tally'
import { ceilTo, floorTo } from '../time'
import { parseStored } from './database'
import type { Database } from './database'
import { LIST } from './records'

export const TIERS = [SECOND, MINUTE, HOUR] as const

/** Two summaries are not of a fixed length, and have these in place of a step. */
export const SINCE_RESET = -1
/** From the last reset to the end of its minute: with the whole minutes after it, a range can start exactly there. */
export const RESET_MINUTE = -2

/** Gathers what one transaction adds to each summary, so that each is read and written once. */
export class TallyWriter {
  private readonly added = new Map<string, { scope: number; step: number; t: number; parts: PackedTally[] }>()

  add(scope: number, step: number, time: number, part: PackedTally): void {
    const t = step > 0 ? floorTo(time, step) : 0
    entryOf(this.added, `${scope} ${step} ${t}`, () => ({ scope, step, t, parts: [] })).parts.push(part)
  }

  write(db: Database): void {
    for (const { scope, step, t, parts } of this.added.values()) {
      const tally = emptyTally()
      for (const [, ...stored] of readTier(db, [scope], step, t, t + 1, 'whole')) mergeTally(tally, ...stored)
      for (const part of parts) mergeTally(tally, ...part)
      const [figures, names] = packTally(tally)
      db.run(
        'INSERT INTO tallies VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET figures = ?4, names = ?5',
        scope,
        step,
        t,
        JSON.stringify(figures),
        JSON.stringify(names),
      )
    }
    this.added.clear()
  }
}

type Part = [t: number, figures: PackedFigures, names?: PackedNames]

/** How much of each summary is read. The latencies are most of its text, and follow the sums. */
const COLUMNS = {
  sums: `substr(figures, 1, instr(figures, ']')) || ',[]]', NULL`,
  figures: 'figures, NULL',
  whole: 'figures, names',
}
export type Detail = keyof typeof COLUMNS

function* readTier(
  db: Database,
  scopes: number[],
  step: number,
  from: number,
  to: number,
  detail: Detail,
): Iterable<Part> {
  if (from >= to) return
  const one = scopes.length === 1
  const rows = db.all<[number, string, string | null]>(
    `SELECT t, ${COLUMNS[detail]} FROM tallies INDEXED BY tallies_by_scope
     WHERE scope ${one ? '= ?' : `IN ${LIST}`} AND step = ? AND t >= ? AND t < ?`,
    one ? scopes[0]! : JSON.stringify(scopes),
    step,
    from,
    to,
  )
  for (const [t, figures, names] of rows) yield [t, parseStored(figures), names ? parseStored(names) : undefined]
}

/** The fewest summaries, none longer than `tier`, that cover the time exactly: long ones inside, short at the edges. */
export function* cover(
  db: Database,
  scopes: number[],
  from: number,
  to: number,
  tier: number,
  detail: Detail,
): Iterable<Part> {
  const finer = TIERS.findLast((step) => step < tier)
  const [start, end] = [ceilTo(from, tier), floorTo(to, tier)]
  if (!finer) yield* readTier(db, scopes, tier, from, to, detail)
  else if (start >= end) yield* cover(db, scopes, from, to, finer, detail)
  else {
    yield* cover(db, scopes, from, start, finer, detail)
    yield* readTier(db, scopes, tier, start, end, detail)
    yield* cover(db, scopes, end, to, finer, detail)
  }
}

export const readSpecial = (db: Database, scopes: number[], step: number): Iterable<Part> =>
  readTier(db, scopes, step, 0, 1, 'whole')

export function sumOf(...sources: Iterable<Part>[]): Tally {
  const tally = emptyTally()
  for (const parts of sources) for (const [, figures, names] of parts) mergeTally(tally, figures, names)
  return tally
}
