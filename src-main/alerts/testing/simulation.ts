import * as z from 'zod/mini'
import type { AlertView } from '#shared/api/alerts'
import type { CheckView } from '#shared/api/checks'
import { alertsSchema } from '#shared/config/alerts'
import type { Problem } from '#shared/input/problem'
import { projectNamer } from '#shared/project-name'
import { SECOND } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { Attempt, ChannelEntry } from '../../channels'
import type { Listening } from '../../channels/listening'
import { LiveState } from '../../model/live-state'
import { priceList } from '../../model/pricing'
import type { Action } from '../actions'
import { openAlerts } from '../alert'
import { compose } from '../compose'
import { describe } from '../describe'
import { Engine } from '../engine'
import type { HoldCommand } from '../faults/budget-holds'
import type { Input } from '../faults/observe'
import type { World } from '../moment'
import type { Send } from '../pipeline/deliver'
import { emptyState } from '../state'

const COMPUTER = 'lab-pc'
const MOST_DECISIONS_AT_ONCE = 5000
const MOST_LOGGED = 20_000
const DSH = { id: 'dsh', pid: 1, startedAt: 0, pluginVersion: '0' }
/** A million tokens of output cost 28. */
const PRICES = priceList({ currency: 'CNY', table: [{ model: 'model', cacheHit: 0, cacheMiss: 0, output: 28 }] })

export interface Delivered {
  /** `toast`, or a channel's id. */
  to: string
  at: number
  title: string
  lines: string[]
  notices: { event: string; alert: AlertView }[]
}

type Loose<Event> = Event extends unknown ? Omit<Event, 'at'> & { at?: number } : never

export const checkView = (id: string, more: Partial<CheckView> = {}) =>
  ({
    key: id,
    id,
    kind: 'http',
    state: 'ok',
    reasons: [],
    faults: [],
    unstable: false,
    dependsOn: [],
    intervalMs: 10_000,
    timeoutMs: 5000,
    ...more,
    alert: {
      enabled: true,
      severity: 'critical',
      raiseAfter: 3,
      afterSeconds: 0,
      clearAfter: 2,
      onlyWhileAgentRuns: false,
      ...more.alert,
    },
  }) as CheckView

export const channel = (id: string, more: Partial<ChannelEntry> = {}): ChannelEntry => {
  return { id, kind: 'ntfy', enabled: true, minSeverity: 'info', address: id, setup: id, ...more }
}

/** The alert engine and the app's own model of sessions, on a clock that a test or a benchmark moves. */
export class Simulation {
  now: number
  settings: z.output<typeof alertsSchema>
  /** Null is `belfry serve`. With no `leftAt`, the idle time reads 0. */
  desktop: { leftAt?: number; locked?: boolean } | null = null
  watching = false
  online = true
  request?: { id: string; answered?: ReturnType<World['answerTo']> }
  checks = new Map<string, CheckView>()
  problems: Problem[] = []
  /** How each attempt ends. */
  answer: (to: string) => Attempt = () => ({ ok: true, gapMs: 0 })

  engine: Engine
  delivered: Delivered[] = []
  log: string[] = []
  attempts = 0
  paused: string[] = []
  /** Why DSH does not take a budget's commands. */
  holdError?: string
  /** When the app would decide next. Infinity at rest. */
  dueAt = Infinity

  private steady = 0
  private eventfulAt = 0
  listening: Listening[] = []
  private entries = [channel('ops', { kind: 'webhook' })]
  readonly model = new LiveState(PRICES)
  readonly world: World

  constructor(settings: z.input<typeof alertsSchema> = {}, start = new Date(2027, 0, 5, 12).getTime()) {
    const { model } = this
    const world = {
      settings: () => this.settings,
      channels: () => this.entries,
      listening: () => this.listening,
      presence: () => ({
        watching: this.watching,
        desktop: this.desktop && {
          idleMs: this.now - (this.desktop.leftAt ?? this.now),
          locked: !!this.desktop.locked,
        },
      }),
      checks: () => [...this.checks.values()],
      problems: () => this.problems,
      sessions: () => model.sessions.listed(this.now).map((held) => model.view(held)),
      session: (id: string) => model.sessions.get(id) && model.view(model.sessions.get(id)!),
      requestIn: (_session: string) => this.request?.id,
      answerTo: (_session: string, _request: string) => this.request?.answered,
      projectName: projectNamer([]),
      today: () => model.today(this.now),
      isOnline: () => this.online,
    }
    this.world = Object.defineProperty(world, 'hasDesktop', { get: () => this.desktop !== null }) as World
    this.now = start
    this.settings = z.parse(alertsSchema, settings)
    this.engine = this.start(emptyState())
  }

  start(state: Engine['state']): Engine {
    this.steady = state.steady
    const moment = () => ({ world: this.world, settings: this.settings, now: this.now, steady: this.steady })
    this.engine = new Engine(state, moment)
    this.feed({ type: 'start' })
    return this.engine
  }

  get channels(): ChannelEntry[] {
    return this.entries
  }

  set channels(entries: ChannelEntry[]) {
    this.entries = entries
    this.feed({ type: 'settings' })
  }

  feed(input: Input): void {
    const { matters, pauses = [] } = this.engine.observe(input)
    this.paused.push(...pauses.map(({ session }) => session))
    if (matters) this.dueAt = this.eventfulAt = this.now
  }

  /** Decides only when the app would, so that coming to rest too early shows as a lost message. */
  pass(ms: number): void {
    const until = this.now + ms
    for (let spins = 0; this.dueAt <= until; spins++) {
      if (this.dueAt > this.now) spins = 0
      if (spins > MOST_DECISIONS_AT_ONCE) throw new Error('The engine never stops sending')
      this.moveTo(Math.max(this.now, this.dueAt))
      const { sends, holds, changes, isAtRest } = this.engine.decide()
      if (this.log.length > MOST_LOGGED) throw new Error('The engine never stops changing its mind')
      this.log.push(...changes.flatMap(({ said }) => said))
      if (changes.length || sends.length) this.eventfulAt = this.now
      this.dueAt = sends.length ? this.now : isAtRest ? Infinity : this.nextBeat(until)
      for (const send of sends) this.deliver(send)
      for (const command of holds) this.hold(command)
    }
    this.moveTo(until)
  }

  /** The app decides every second. Hours in which nothing happens are skimmed, to keep the tests quick. */
  private nextBeat(until: number): number {
    const beatMs = SECOND * Math.min(600, Math.max(1, Math.floor((this.now - this.eventfulAt) / (20 * SECOND))))
    return Math.min(this.now + beatMs, Math.max(until, this.now + SECOND))
  }

  private moveTo(time: number): void {
    this.steady += time - this.now
    this.now = time
  }

  private hold(command: HoldCommand): void {
    const { session, action, by } = command
    this.feed({ type: 'held', command, error: this.holdError })
    if (this.holdError) return
    if (action === 'pause') this.paused.push(session)
    this.events({ type: 'hold', session, paused: action === 'pause', by: action === 'pause' ? by : undefined })
  }

  private deliver(send: Send): void {
    const { state } = this.engine
    const to = state.recipients[send.audience]?.channel?.id ?? send.audience
    const attempt = this.answer(to)
    this.attempts++
    const message = send.notices.length
      ? compose(send.notices, 'en', COMPUTER)
      : { title: `away since ${state.away?.from}`, lines: [] }
    if (attempt.ok) {
      const notices = send.notices.map(({ event, alert, told }) => ({
        event,
        alert: describe(alert, 'en', COMPUTER, told),
      }))
      this.delivered.push({ to, at: this.now, title: message.title, lines: message.lines, notices })
    }
    this.engine.attempted(send, attempt)
  }

  sleep(ms: number): void {
    this.now += ms
    this.feed({ type: 'wake', sleptMs: ms })
  }

  restart(downMs = 5000): void {
    this.pass(0)
    this.now += downMs
    this.start(JSON.parse(JSON.stringify({ ...this.engine.state, steady: this.steady })))
  }

  act(action: Action, id?: string): void {
    this.pass(0)
    this.engine.act(action, id)
    this.dueAt = this.now
  }

  open(): AlertView[] {
    this.pass(0)
    return openAlerts(this.engine.state.alerts).map((alert) => describe(alert, 'en', COMPUTER))
  }

  result(check: CheckView, type: 'result' | 'change' = 'result'): void {
    this.checks.set(check.key, check)
    this.feed({ type, check })
  }

  /** Events that reach the history and never the alerts, as just before a crash. */
  store(...loose: Loose<PluginEvent>[]): PluginEvent[] {
    const events = loose.map((event) => ({ at: this.now, ...event }) as PluginEvent)
    this.model.apply(this.model.instance(DSH), events, this.now)
    return events
  }

  events(...loose: Loose<PluginEvent>[]): void {
    this.feed({ type: 'events', events: this.store(...loose) })
  }

  killDsh(): void {
    for (const event of this.model.end(this.model.instance(DSH), this.now, this.now).events) {
      if (event.type !== 'session-lost') this.feed({ type: 'events', events: [event] })
      else this.feed({ type: 'lost', session: this.world.session(event.session)!, at: this.now })
    }
  }
}
