import type { PluginEvent } from '#shared/wire/events'
import type { LiveState } from '../model/live-state'
import { sessionIdOf } from '../model/records'
import type { InstanceRecord } from '../model/records'

interface Rate {
  burst: number
  perSecond: number
}

/** Several times what a busy DSH needs. Each has a share, so that one that floods leaves the others theirs. */
const EACH = { burst: 10_000, perSecond: 20, openSessions: 20 }
const ALL = { burst: 30_000, perSecond: 60, openSessions: 60 }

class Allowance {
  #left: number
  #at: number

  constructor(
    private readonly rate: Rate,
    now: number,
  ) {
    this.#left = rate.burst
    this.#at = now
  }

  hasOne(now: number): boolean {
    this.#left = Math.min(this.rate.burst, this.#left + (Math.max(0, now - this.#at) * this.rate.perSecond) / 1000)
    this.#at = now
    return this.#left >= 1
  }

  takeOne(): void {
    this.#left--
  }
}

/** How much is seen live of the plugins that have no spool file: a real one on a full disk, or anyone with the link token. */
export class Ration {
  readonly #each = new WeakMap<InstanceRecord, Allowance>()
  #all?: Allowance

  constructor(private readonly state: LiveState) {}

  /** Those of its events that fit. `now` is a time that never goes back. */
  admit(instance: InstanceRecord, events: PluginEvent[], now: number): PluginEvent[] {
    const { state } = this
    const all = (this.#all ??= new Allowance(ALL, now))
    const each = this.#each.get(instance) ?? new Allowance(EACH, now)
    this.#each.set(instance, each)
    const open = state.sessions.records().filter((session) => !session.closed && state.isUnproven(session))
    const own = new Set(open.filter((session) => session.instance === instance.info.id).map(({ id }) => id))
    const most = Math.min(EACH.openSessions, ALL.openSessions - (open.length - own.size))

    return events.filter((event) => {
      const session = sessionIdOf(event)
      if (session !== undefined && !own.has(session) && own.size >= most) return false
      if (!each.hasOne(now) || !all.hasOne(now)) return false
      each.takeOne()
      all.takeOne()
      if (event.type === 'session-end') own.delete(event.session)
      else if (session !== undefined) own.add(session)
      return true
    })
  }
}
