import type { ControlState } from '#shared/wire/control-events'
import type { EventOf } from '#shared/wire/events'
import { MINUTE } from '#shared/time'
import { boundedName, entryOf } from '../../model/bounded-names'
import type { Change, Fold } from '../../model/change'
import { Ledger } from '../../model/ledger'
import { MAX_MODELS } from '../../model/pricing'
import type { SessionRecord } from '../../model/records'
import { workAfter } from '../../model/work'
import { ceilTo, floorTo, SECONDS_KEPT_MS } from '../time'
import type { Database } from './database'
import { addUsage, ALL, loadInstance, loadSession, saveInstance, saveSession } from './records'
import { RESET_MINUTE, SINCE_RESET, TallyWriter, TIERS } from './tallies'
import type { UnprovenQuota } from './unproven-quota'
import { loadWork, saveWork } from './work'

/** A session that could not be read back was folded from nothing, which must not wipe what is stored of it. */
function overStored(stored: SessionRecord, folded: SessionRecord, calls: EventOf<'call'>[]): SessionRecord {
  const { cwd, title, model, sandboxMode, parent, subagent } = folded.cwd ? folded : stored
  const outcomes = { ...stored.outcomes }
  for (const { session, outcome } of calls) if (session === folded.id) outcomes[outcome]++
  const control = folded.control ?? stored.control
  const startedAt = Math.min(stored.startedAt, folded.startedAt)
  const { lastMessage, context } = stored.progress ?? {}
  const progress = { lastMessage, context, ...folded.progress }
  return { ...folded, cwd, title, model, sandboxMode, parent, subagent, outcomes, startedAt, control, progress }
}

/** Writes the changes of one transaction. It holds nothing past `finish`, so a rollback leaves nothing behind. */
export class ChangeWriter {
  private readonly tallies = new TallyWriter()
  private readonly ledgers = new Map<number, Ledger>()
  private readonly control = new Map<string, [scope: number, step: number, t: number, state: ControlState]>()
  private resetAt: number | null
  private lastCall?: number

  constructor(
    private readonly db: Database,
    private readonly now: number,
    private readonly quota: UnprovenQuota,
  ) {
    this.resetAt = db.meta<number>('resetAt') ?? null
  }

  /** A change that is stored already is skipped, since a thread can die between its commit and its answer. */
  write(change: Change): void {
    if ('resetAt' in change) return this.reset(change.resetAt)
    if ('seen' in change) return change.seen.forEach(({ id, at }) => this.markSeen(id, at))
    const { info, through, gone } = change.instance
    const sql = 'SELECT 1 FROM instances WHERE id = ? AND (through, gone) >= (?, ?)'
    if (this.db.value(sql, info.id, through, Number(gone))) return
    if (!change.instance.unproven) return this.writeFold(change)
    // What is gathered so far is not theirs to pay for, nor to be undone with them.
    this.finish()
    const fits = this.quota.spend(() => {
      this.writeFold(change)
      this.finish()
    })
    if (!fits) this.writeEndings(change)
  }

  finish(): void {
    const { db } = this
    this.tallies.write(db)
    this.writeUsage()
    for (const [scope, step, t, state] of this.control.values())
      db.run('INSERT OR REPLACE INTO control VALUES (?, ?, ?, ?)', scope, step, t, JSON.stringify(state))
    this.control.clear()
    if (this.lastCall) db.setMeta('lastCall', this.lastCall)
  }

  private reset(at: number) {
    if (at === this.resetAt) return
    this.finish()
    this.db.run(`DELETE FROM tallies WHERE step IN (${SINCE_RESET}, ${RESET_MINUTE})`)
    this.db.run(`DELETE FROM usage WHERE scope = ${ALL}`)
    this.db.setMeta('models', [])
    this.db.setMeta('resetAt', (this.resetAt = at))
  }

  private markSeen(id: string, seen: number) {
    const stored = loadSession(this.db, id)?.record
    if (stored) saveSession(this.db, { ...stored, progress: { ...stored.progress, seen } })
  }

  private writeFold({ instance, sessions, tallies, usage, calls, control, moments, work }: Fold) {
    const { db, resetAt } = this
    saveInstance(db, instance, this.now)
    const scopes = new Map<string | undefined, number>([[undefined, ALL]])
    for (const folded of sessions) {
      const stored = loadSession(db, folded.id)?.record
      scopes.set(folded.id, saveSession(db, stored ? overStored(stored, folded, calls) : folded))
    }

    for (const call of calls) this.writeCall(scopes.get(call.session)!, call)
    for (const event of work) saveWork(db, scopes.get(event.session)!, workAfter(loadWork(db, event.session), event))
    for (const event of moments) {
      // A turn has one ending, which may be corrected just after it was stored.
      if (event.type === 'ending' && event.awaits)
        db.run(
          "DELETE FROM moments WHERE scope = ? AND type = 'ending' AND t = ?",
          scopes.get(event.session)!,
          event.at,
        )
      const sql = 'INSERT INTO moments (t, scope, type, event) VALUES (?, ?, ?, ?)'
      db.run(
        sql,
        event.at,
        scopes.get('session' in event ? event.session : undefined)!,
        event.type,
        JSON.stringify(event),
      )
    }
    for (const { session, at, state } of control)
      for (const step of this.tiersAt(at)) {
        const [scope, t] = [scopes.get(session)!, floorTo(at, step)]
        this.control.set(`${scope} ${step} ${t}`, [scope, step, t, state])
      }
    for (const { session, counted, usage: used } of usage)
      for (const scope of counted ? [scopes.get(session)!, ALL] : [scopes.get(session)!])
        entryOf(this.ledgers, scope, () => new Ledger()).add(used)
    for (const { session, counted, at, tally } of tallies) {
      const atReset = counted && resetAt !== null && at >= floorTo(resetAt, MINUTE) && at < ceilTo(resetAt, MINUTE)
      for (const scope of new Set([scopes.get(session)!, ALL])) {
        for (const step of this.tiersAt(at)) this.tallies.add(scope, step, at, tally)
        if (atReset) this.tallies.add(scope, RESET_MINUTE, at, tally)
      }
      if (counted) this.tallies.add(ALL, SINCE_RESET, at, tally)
    }
  }

  /** Of a fold that has no room, only what keeps the stored records from staying open for ever. */
  private writeEndings({ instance: { info, through, gone }, sessions }: Fold) {
    const { db } = this
    const instance = loadInstance(db, info.id)
    if (instance) saveInstance(db, { ...instance, through, gone, calls: [] }, this.now)
    for (const { id, closed } of sessions) {
      const stored = closed && loadSession(db, id)?.record
      if (stored) saveSession(db, { ...stored, closed, turnStartedAt: null, paused: false, waits: [] })
    }
  }

  private tiersAt(at: number): readonly number[] {
    return at > this.now - SECONDS_KEPT_MS ? TIERS : TIERS.slice(1)
  }

  private writeCall(scope: number, call: EventOf<'call'>) {
    const { at, tool, outcome, latencyMs = null, bytesIn, bytesOut, code = null, summary, error = null } = call
    const id = (this.lastCall = (this.lastCall ?? this.db.meta<number>('lastCall') ?? 0) + 1)
    const row = [
      at,
      id,
      scope,
      tool,
      outcome,
      latencyMs,
      bytesIn,
      bytesOut,
      call.inferred ? 1 : 0,
      code,
      summary,
      error,
    ]
    this.db.run('INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...row)
  }

  private writeUsage() {
    if (!this.ledgers.size) return
    // Usage since the reset is never pruned, so its model names need a limit of their own.
    const models = new Set(this.db.meta<string[]>('models'))
    for (const [scope, ledger] of this.ledgers)
      for (const usage of ledger.entries()) {
        if (scope === ALL) models.add((usage.model = boundedName(models, usage.model, MAX_MODELS)))
        addUsage(this.db, scope, usage)
      }
    this.db.setMeta('models', [...models])
    this.ledgers.clear()
  }
}
