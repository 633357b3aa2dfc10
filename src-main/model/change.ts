import type { EndingMoment } from '#shared/api/progress'
import { MOMENT_EVENTS } from '#shared/moments'
import type { EventOf, PluginEvent } from '#shared/wire/events'
import { entryOf } from './bounded-names'
import type { Usage } from './pricing'
import { asTold } from './progress'
import { packInstance } from './records'
import type { ActivityEvent, InstanceRecord, PackedInstance, SessionRecord } from './records'
import type { Spell } from './spells'
import { addEvent, emptyTally, isTallied, packTally } from './tally'
import type { PackedTally, Tally } from './tally'

/** Whose figures these are, and whether they count towards the totals since the last reset. */
interface Share {
  session: string | undefined
  counted: boolean
}

/** What folding some events of one instance has produced. The history stores this, and folds nothing itself. */
export interface Fold {
  /** The records as they now are. The instance has the mark. */
  instance: PackedInstance
  sessions: SessionRecord[]
  /** What to add, for each second. */
  tallies: (Share & { at: number; tally: PackedTally })[]
  usage: (Share & { usage: Usage })[]
  /** The events that are kept one by one. */
  calls: EventOf<'call'>[]
  control: EventOf<'control'>[]
  moments: (ActivityEvent | EndingMoment | Spell)[]
  /** These change a session's long lists. */
  work: EventOf<'todos' | 'changes'>[]
}

type Second = Share & { at: number; tally: Tally }

export type Change = Fold | { resetAt: number } | { seen: { id: string; at: number }[] }

const MOMENTS = new Set<string>(MOMENT_EVENTS)
const isMoment = (event: ActivityEvent) =>
  MOMENTS.has(event.type) || (event.type === 'turn-end' && (event.reason === 'error' || event.error !== undefined))

/** Gathers a `Fold`, one event at a time. */
export class FoldBuilder {
  readonly sessions = new Set<SessionRecord>()
  readonly usage: Fold['usage'] = []
  readonly spells: Spell[] = []
  private readonly seconds = new Map<string, Second>()
  private last?: Second
  private readonly kept: Pick<Fold, 'calls' | 'control' | 'moments' | 'work'> = {
    calls: [],
    control: [],
    moments: [],
    work: [],
  }

  add(event: ActivityEvent, { session, counted }: Share): void {
    if (event.type === 'call') this.kept.calls.push(event)
    else if (event.type === 'control') this.kept.control.push(event)
    else if (event.type === 'todos' || event.type === 'changes') this.kept.work.push(event)
    else if (isMoment(event)) this.kept.moments.push(event)
    if (!isTallied(event)) return
    const at = event.at - (event.at % 1000)
    // Neighbours mostly share their second, and looking it up costs more than counting.
    if (this.last?.at !== at || this.last.session !== session || this.last.counted !== counted) {
      const key = JSON.stringify([at, counted, session])
      this.last = entryOf(this.seconds, key, () => ({ session, counted, at, tally: emptyTally() }))
    }
    addEvent(this.last.tally, event as PluginEvent)
  }

  addEnding({ id: session, progress }: SessionRecord, at: number): void {
    if (progress?.ended?.at === at) this.kept.moments.push({ type: 'ending', session, ...asTold(progress.ended) })
  }

  finish(instance: InstanceRecord): Fold {
    const tallies = Array.from(this.seconds.values(), (second) => ({ ...second, tally: packTally(second.tally) }))
    for (const spell of this.spells) this.kept.moments.push(spell)
    return { instance: packInstance(instance), sessions: [...this.sessions], tallies, usage: this.usage, ...this.kept }
  }
}
