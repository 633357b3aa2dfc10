import { PRUNED_FROM } from '#shared/config/history'
import type { HistoryLimits } from '#shared/config/history'
import { messageOf } from '#shared/errors'
import { MINUTE, SECOND } from '#shared/time'
import type { Change } from '../model/change'
import { Disk } from './disk'
import { isLasting } from './protocol'
import type { Reply, Request, Task, Write } from './protocol'
import { isAboutThePresent, runQuery } from './queries'
import { closeAlertsBut, writeAlert } from './store/alert-writer'
import { ChangeWriter } from './store/change-writer'
import { addRuns, clearLog, loggedRuns, logRuns } from './store/check-log'
import type { CheckRuns } from './store/check-log'
import { renameCheck, writeChecks } from './store/check-writer'
import type { PendingChecks } from './store/check-writer'
import { openInMemory } from './store/database'
import type { Database } from './store/database'
import { pruneByAge, pruneBySize } from './store/retention'
import { writeStopAttempt } from './store/stop-writer'
import { UnprovenQuota, unprovenBytes } from './store/unproven-quota'

/** Under load, what arrives within this time of a commit shares the next one. */
const COMMIT_GAP_MS = 50
const STORE_CHECKS_EVERY_MS = 30 * SECOND
const PRUNE_BY_AGE_EVERY_MS = 10 * MINUTE
/** The limits on what waits in memory for a disk that is full. */
const MAX_WAITING_WRITES = 2000
const MAX_WAITING_CHECK_CHARS = 8_000_000
const SPARE_BYTES = 16 * 2 ** 20

interface Work {
  changes: string[]
  writes: Write[]
}

const noWork = (): Work => ({ changes: [], writes: [] })

/** The worker's whole job: it gathers writes into transactions, answers queries, and prunes between the two. */
export class Keeper {
  private readonly disk: Disk
  private readonly checks: PendingChecks = new Map()
  /** Those of `checks` that a kill would lose. */
  private unlogged: CheckRuns[] = []
  private limits?: HistoryLimits
  private readonly awake = new Map<number, number>()
  /** What has come since the last commit, and the requests that the next one answers. */
  private arrived = noWork()
  private asking: number[] = []
  /** What a commit failed to store. It goes first in the next, so that no mark passes over it. */
  private held = noWork()
  /** Stands in for the file while that cannot be written, so that the board stays live. */
  private spare?: Database
  private pruning?: { db: Database; steps: Generator<void> }
  private timer?: NodeJS.Timeout
  private checkChars = 0
  private now = 0
  private last = { commit: -Infinity, checks: 0, prune: 0 }

  constructor(
    file: string,
    private readonly send: (reply: Reply) => void,
  ) {
    this.disk = new Disk(
      file,
      (trouble) => send({ trouble }),
      (db) => this.recoverChecks(db),
    )
  }

  take({ id, task, clock, changes }: Request): void {
    this.now = clock.now
    this.awake.set(clock.awakeSince, clock.now)
    // Results that wait under the old key have to be stored under it first.
    if (task.op === 'write' && task.write?.kind === 'check-renamed') this.commit(true)
    for (const change of changes) this.arrived.changes.push(change)
    if (changes.length || task.op === 'write') this.commitSoon()
    if (task.op === 'write') {
      if (task.write) this.arrived.writes.push(task.write)
      return void this.asking.push(id)
    }
    try {
      this.send({ id, result: this.answer(task) })
    } catch (error) {
      this.send({ id, error: messageOf(error) })
    }
  }

  private commitSoon() {
    this.timer ??= setTimeout(() => this.commit(), Math.max(0, this.last.commit + COMMIT_GAP_MS - performance.now()))
  }

  /** What the last run had not summed up goes before anything of this one. */
  private recoverChecks(db: Database) {
    const all = [...loggedRuns(db), ...this.unlogged]
    this.checks.clear()
    addRuns(this.checks, all)
  }

  private answer(task: Exclude<Task, { op: 'write' }>): unknown {
    if (task.op === 'tick') return this.tick(task)
    if (task.op === 'close') {
      this.commit(true)
      this.pruning = undefined
      this.spare?.close()
      return this.disk.finish()
    }
    const { name, params } = task
    if (name === 'checkResults' && !(params as { cursor?: string }).cursor) this.commit(true)
    else if (this.timer) this.commit()
    const { now, checks, awake } = this
    const ask = (db: Database) => runQuery(name, { db, now, checks, awake }, params)
    if (this.spare && isAboutThePresent(name, params)) return ask(this.spare)
    try {
      return this.disk.use(ask)
    } catch (error) {
      if (this.disk.isOpen) throw error
      return ask((this.spare ??= openInMemory()))
    }
  }

  private tick({ checks, limits }: Extract<Task, { op: 'tick' }>) {
    const { keepDays, maxMegabytes } = this.limits ?? limits
    // The person was told that a lower limit applies now.
    if (limits.keepDays < keepDays || limits.maxMegabytes < maxMegabytes) {
      Object.assign(this.last, { checks: 0, prune: 0 })
      this.pruning = undefined
    }
    this.limits = limits
    if (!this.disk.trouble || this.checkChars <= MAX_WAITING_CHECK_CHARS) {
      addRuns(this.checks, checks)
      this.unlogged = this.unlogged.concat(checks)
      for (const [, , runs] of checks) for (const run of runs) this.checkChars += run.length
    }
    const isDue = (last: number, every: number) => Math.abs(this.now - last) >= every
    if (!isDue(this.last.checks, STORE_CHECKS_EVERY_MS) && this.checkChars < MAX_WAITING_CHECK_CHARS) {
      return checks.length > 0 && !this.disk.trouble ? this.commitSoon() : this.disk.lookForFile()
    }
    this.commit(true)
    if (this.pruning || !this.disk.isOpen) return
    const byAge = isDue(this.last.prune, PRUNE_BY_AGE_EVERY_MS)
    if (byAge) this.last.prune = this.now
    this.disk.use((db) => (this.pruning = { db, steps: prune(db, limits, this.now, byAge) }))
    this.pruneOn()
  }

  private pruneOn() {
    const { pruning } = this
    if (!pruning) return
    try {
      if (!this.disk.use((db) => db !== pruning.db || pruning.steps.next().done))
        return void setImmediate(() => this.pruneOn())
    } catch {
      // The next commit meets the same fault and reports it.
    }
    this.pruning = undefined
  }

  private store(db: Database, { changes, writes }: Work, withChecks: boolean) {
    const quota = new UnprovenQuota(db, this.now, this.limits)
    const writer = new ChangeWriter(db, this.now, quota)
    for (const change of changes) writer.write(JSON.parse(change) as Change)
    writer.finish()
    for (const write of writes) {
      if (write.kind === 'awake') this.awake.set(write.from, write.to)
      else if (write.kind === 'open-alerts') closeAlertsBut(db, write.ids, write.at)
      else if (write.kind === 'check-renamed') renameCheck(db, write.from, write.to)
      else {
        const store = () => (write.kind === 'alert' ? writeAlert(db, write.alert) : writeStopAttempt(db, write.attempt))
        if (write.unproven) quota.spend(store)
        else store()
      }
    }
    if (quota.wasExceeded) this.send({ overQuota: true })
    if (withChecks) writeChecks(db, this.checks, this.now)
    for (const span of this.awake) db.run('INSERT OR REPLACE INTO awake VALUES (?, ?)', ...span)
  }

  private commit(withChecks = false) {
    const { arrived, held, asking } = this
    const all = { changes: held.changes.concat(arrived.changes), writes: held.writes.concat(arrived.writes) }
    this.arrived = noWork()
    this.held = noWork()
    this.asking = []
    clearTimeout(this.timer)
    this.timer = undefined
    if (withChecks) this.last.checks = this.now
    try {
      this.disk.commit((db) => {
        this.store(db, all, withChecks)
        if (withChecks) clearLog(db)
        else logRuns(db, this.unlogged)
      })
      this.unlogged = []
      if (withChecks) this.forgetChecks()
      this.awake.clear()
      this.spare?.close()
      this.spare = undefined
      for (const id of asking) this.send({ id })
    } catch (error) {
      for (const id of asking) this.send({ id, error: messageOf(error) })
      // The journal limits the changes.
      if (!isLasting(this.disk.trouble)) this.held = { ...all, writes: all.writes.slice(-MAX_WAITING_WRITES) }
      this.storeInSpare(arrived, withChecks && !this.disk.isOpen)
    }
    this.last.commit = performance.now()
  }

  private storeInSpare(work: Work, withChecks: boolean) {
    const spare = (this.spare ??= openInMemory())
    spare.transaction(() => this.store(spare, work, withChecks))
    if (withChecks) this.forgetChecks()
    for (const _ of pruneBySize(spare, SPARE_BYTES, this.now));
  }

  private forgetChecks() {
    this.checks.clear()
    this.unlogged = []
    this.checkChars = 0
  }
}

function* prune(db: Database, limits: HistoryLimits, now: number, byAge: boolean): Generator<void> {
  if (byAge) yield* pruneByAge(db, limits, now)
  yield* pruneBySize(db, limits.maxMegabytes * 2 ** 20 * PRUNED_FROM + unprovenBytes(db), now)
}
