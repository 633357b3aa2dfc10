import type { HistoryLimits } from '#shared/config/history'
import { DAY } from '#shared/time'
import { floorTo } from '../time'
import type { Database } from './database'

const KEY = 'unproven'
const MAX_BYTES = 4 * 2 ** 20
/** Well within the tenth of the size limit that pruning leaves free. */
const SHARE_OF_LIMIT = 1 / 25

type Spent = [day: number, bytes: number][]

const sumOf = (spent: Spent) => spent.reduce((sum, [, bytes]) => sum + bytes, 0)

/** The room that is not the history's own, and so must not make it shed anything. */
export const unprovenBytes = (db: Database): number => sumOf(db.meta<Spent>(KEY) ?? [])

/**
 * The room in the file that all plugins without a spool share. Anyone with the link token can pose as one, so what they
 * write is measured in the file itself. Room comes back as what took it ages out.
 */
export class UnprovenQuota {
  wasExceeded = false

  constructor(
    private readonly db: Database,
    private readonly now: number,
    private readonly limits?: HistoryLimits,
  ) {}

  /** Does the writing, and undoes it if it does not fit. */
  spend(write: () => void): boolean {
    const { db, now, limits } = this
    const before = db.usedBytes()
    db.exec('SAVEPOINT unproven')
    write()
    const added = db.usedBytes() - before
    const keptFrom = now - ((limits?.keepDays ?? Infinity) + 2) * DAY
    const spent = (db.meta<Spent>(KEY) ?? []).filter(([day]) => day >= keptFrom)
    const room = Math.min(MAX_BYTES, (limits?.maxMegabytes ?? Infinity) * 2 ** 20 * SHARE_OF_LIMIT) - sumOf(spent)
    const fits = added <= Math.max(0, room)
    if (!fits) db.exec('ROLLBACK TO unproven')
    else if (added > 0) {
      const days = new Map(spent)
      const today = floorTo(now, DAY)
      db.setMeta(KEY, [...days.set(today, (days.get(today) ?? 0) + added)])
    }
    db.exec('RELEASE unproven')
    this.wasExceeded ||= !fits
    return fits
  }
}
