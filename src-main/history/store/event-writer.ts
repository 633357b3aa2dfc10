import type { ControlState } from '#shared/wire/control-events'
import type { EventOf, PluginEvent } from '#shared/wire/events'
import { boundedName, entryOf } from '../../model/bounded-names'
import { Ledger, usageOf } from '../../model/ledger'
import { MAX_MODELS } from '../../model/pricing'
import type { ProcessLoads } from '../../model/process-loads'
import {
  applyToInstance,
  applyToSession,
  closingEvents,
  countsAfterReset,
  newInstance,
  newSession,
  sessionIdOf,
  takeNewEvents,
} from '../../model/records'
import type { ActivityEvent, InstanceRecord } from '../../model/records'
import { addEvent, emptyTally, isTallied, packTally } from '../../model/tally'
import type { Tally } from '../../model/tally'
import type { Batch } from '../protocol'
import { ceilTo, floorTo, MINUTE, SECOND, SECONDS_KEPT_MS } from '../time'
import type { Database } from './database'
import { addUsage, ALL, loadInstance, loadSession, saveInstance, saveSession } from './records'
import type { NumberedSession } from './records'
import { RESET_MINUTE, SINCE_RESET, TallyWriter, TIERS } from './tallies'

const MOMENTS = new Set(['gear', 'verdict', 'rule-hit', 'notice', 'agent-error', 'retry', 'hold', 'session-lost'])
const isMoment = (event: ActivityEvent) =>
  MOMENTS.has(event.type) || (event.type === 'turn-end' && (event.reason === 'error' || event.error !== undefined))

/** Events of one session that fall in the same summaries. */
interface Group {
  scope: number
  at: number
  counted: boolean
  tally: Tally
}

/** Writes the events of one transaction. It holds nothing past `finish`, so a rollback leaves nothing behind. */
export class EventWriter {
  private readonly instances = new Map<string, InstanceRecord>()
  private readonly sessions = new Map<string, NumberedSession>()
  private readonly groups = new Map<string, Group>()
  private readonly ledgers = new Map<number, Ledger>()
  private readonly control = new Map<string, [scope: number, step: number, t: number, state: ControlState]>()
  private resetAt: number | null
  private lastCall: number

  constructor(
    private readonly db: Database,
    private readonly loads: ProcessLoads,
    private readonly now: number,
  ) {
    this.resetAt = db.meta<number>('resetAt') ?? null
    this.lastCall = db.meta<number>('lastCall') ?? 0
  }

  /** Returns the instance's new mark, or null if storing the batch would carry the mark over events that were not. */
  batch({ info, first, after, events }: Batch): number | null {
    const instance = entryOf(this.instances, info.id, () => loadInstance(this.db, info.id) ?? newInstance(info))
    if (after > instance.through) return null
    for (const event of takeNewEvents(instance, first, events)) this.add(instance, event)
    return instance.through
  }

  gone(id: string, at: number): void {
    const instance = this.instances.get(id) ?? loadInstance(this.db, id)
    if (!instance) return
    this.instances.set(id, instance)
    for (const [open] of this.db.all<[string]>(`SELECT record -> 'id' FROM sessions WHERE open_in = ?`, id))
      this.session(JSON.parse(open), id, at)
    const sessions = Array.from(this.sessions.values(), ({ record }) => record)
    for (const event of closingEvents(instance, sessions, at)) this.add(instance, event)
    instance.gone = true
    this.loads.forget(id)
  }

  reset(at: number): void {
    this.writeSums()
    this.db.run(`DELETE FROM tallies WHERE step IN (${SINCE_RESET}, ${RESET_MINUTE})`)
    this.db.run(`DELETE FROM usage WHERE scope = ${ALL}`)
    this.db.setMeta('models', [])
    this.db.setMeta('resetAt', (this.resetAt = at))
  }

  finish(): void {
    const { db } = this
    if (!this.instances.size) return
    this.writeSums()
    for (const [scope, step, t, state] of this.control.values())
      db.run('INSERT OR REPLACE INTO control VALUES (?, ?, ?, ?)', scope, step, t, JSON.stringify(state))
    for (const { record } of this.sessions.values()) saveSession(db, record)
    for (const instance of this.instances.values()) saveInstance(db, instance, this.now)
    db.setMeta('lastCall', this.lastCall)
  }

  private session(id: string, instance: string, at: number): NumberedSession {
    return entryOf(this.sessions, id, () => {
      const record = newSession(id, instance, at)
      return loadSession(this.db, id) ?? { n: saveSession(this.db, record), record }
    })
  }

  private tiersAt(at: number): readonly number[] {
    return at > this.now - SECONDS_KEPT_MS ? TIERS : TIERS.slice(1)
  }

  private add(instance: InstanceRecord, event: ActivityEvent) {
    const id = sessionIdOf(event)
    const session = id === undefined ? undefined : this.session(id, instance.info.id, event.at)
    const scope = session?.n ?? ALL
    const counted = countsAfterReset(event.at, this.resetAt, this.now)
    applyToInstance(instance, event)
    if (session) applyToSession(session.record, instance.info.id, event)

    if (event.type === 'call') this.addCall(scope, event)
    else if (event.type === 'usage') {
      const usage = usageOf(event, session!.record.model)
      for (const owner of counted ? [scope, ALL] : [scope]) entryOf(this.ledgers, owner, () => new Ledger()).add(usage)
    } else if (event.type === 'control') {
      for (const step of this.tiersAt(event.at)) {
        const t = floorTo(event.at, step)
        this.control.set(`${scope} ${step} ${t}`, [scope, step, t, event.state])
      }
    } else if (event.type === 'process') {
      this.loads.note(instance.info.id, event)
      event = { ...event, ...this.loads.total(event.at) }
    } else if (isMoment(event)) {
      const sql = 'INSERT INTO moments (t, scope, type, event) VALUES (?, ?, ?, ?)'
      this.db.run(sql, event.at, scope, event.type, JSON.stringify(event))
    }
    if (isTallied(event)) addEvent(this.groupFor(scope, event.at, counted).tally, event as PluginEvent)
  }

  private groupFor(scope: number, time: number, counted: boolean): Group {
    const at = floorTo(time, this.tiersAt(floorTo(time, SECOND))[0]!)
    return entryOf(this.groups, `${scope} ${at} ${counted}`, () => ({ scope, at, counted, tally: emptyTally() }))
  }

  private addCall(scope: number, call: EventOf<'call'>) {
    const {
      at,
      tool,
      outcome,
      latencyMs = null,
      bytesIn,
      bytesOut,
      inferred,
      code = null,
      summary,
      error = null,
    } = call
    this.db.run(
      'INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      at,
      ++this.lastCall,
      scope,
      tool,
      outcome,
      latencyMs,
      bytesIn,
      bytesOut,
      inferred ? 1 : 0,
      code,
      summary,
      error,
    )
  }

  private writeSums() {
    const { db, resetAt } = this
    const writer = new TallyWriter()
    for (const { scope, at, counted, tally } of this.groups.values()) {
      const part = packTally(tally)
      const atReset = counted && resetAt !== null && at >= floorTo(resetAt, MINUTE) && at < ceilTo(resetAt, MINUTE)
      for (const owner of new Set([scope, ALL])) {
        for (const step of this.tiersAt(at)) writer.add(owner, step, at, part)
        if (atReset) writer.add(owner, RESET_MINUTE, at, part)
      }
      if (counted) writer.add(ALL, SINCE_RESET, at, part)
    }
    writer.write(db)
    this.groups.clear()
    if (!this.ledgers.size) return

    // Usage since the reset is never pruned, so its model names need a limit of their own.
    const models = new Set(db.meta<string[]>('models'))
    for (const [scope, ledger] of this.ledgers)
      for (const usage of ledger.entries()) {
        if (scope === ALL) models.add((usage.model = boundedName(models, usage.model, MAX_MODELS)))
        addUsage(db, scope, usage)
      }
    db.setMeta('models', [...models])
    this.ledgers.clear()
  }
}
