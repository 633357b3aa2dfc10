import * as z from 'zod/mini'
import type { Cost, SessionView, Tokens } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { CheckView } from '#shared/api/checks'
import { alertsSchema } from '#shared/config/alerts'
import type { Problem } from '#shared/input/problem'
import { noOutcomes } from '#shared/outcome'
import type { PluginEvent } from '#shared/wire/events'
import { toastText } from '../compose'
import { describe } from '../describe'
import { apply, plan } from '../engine'
import type { Input } from '../engine'
import { act } from '../engine/actions'
import type { Action } from '../engine/actions'
import type { Attempt } from '../../channels/courier'
import type { Send } from '../engine/delivery'
import { openAlerts } from '../engine/lifecycle'
import { emptyState } from '../engine/state'
import type { AlertState } from '../engine/state'
import { beginStep } from '../engine/step'
import type { Effects, World } from '../engine/step'

const COMPUTER = 'lab-pc'
const MOST_PLANS_AT_ONCE = 5000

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
      clearAfter: 2,
      onlyWhileAgentRuns: false,
      ...more.alert,
    },
  }) as CheckView

const noSpending = (): { tokens: Tokens; cost: Cost } => ({
  tokens: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
  cost: { amount: null, currency: 'CNY', unpricedModels: [] },
})

/** The alert engine on a clock that a test or a benchmark moves, with the world around it kept in plain fields. */
export class Simulation {
  now: number
  state: AlertState
  settings: z.output<typeof alertsSchema>
  channels: ReturnType<World['channels']> = [{ id: 'ops', kind: 'webhook', enabled: true, minSeverity: 'info' }]
  /** Null is `belfry serve`. With no `leftAt`, the idle time reads 0. */
  desktop: { leftAt?: number; locked?: boolean } | null = null
  watching = false
  online = true
  checks = new Map<string, CheckView>()
  sessions = new Map<string, SessionView>()
  problems: (Problem & { workspace?: string })[] = []
  today = noSpending()
  /** How each attempt ends. */
  answer: (to: string) => Attempt = () => ({ ok: true, gapMs: 0 })

  delivered: Delivered[] = []
  attempts = 0
  paused: string[] = []
  dueAt = Infinity

  private readonly world: World = {
    settings: () => this.settings,
    channels: () => this.channels,
    presence: () => ({
      watching: this.watching,
      desktop: this.desktop && { idleMs: this.now - (this.desktop.leftAt ?? this.now), locked: !!this.desktop.locked },
    }),
    checks: () => [...this.checks.values()],
    problems: () => this.problems,
    sessions: () => [...this.sessions.values()],
    session: (id) => this.sessions.get(id),
    today: () => this.today,
    isOnline: () => this.online,
  }

  constructor(settings: z.input<typeof alertsSchema> = {}, start = new Date(2027, 0, 5, 12).getTime()) {
    this.now = start
    this.state = emptyState(start)
    this.settings = z.parse(alertsSchema, settings)
    this.feed({ type: 'start' })
  }

  feed(input: Input): void {
    this.settle(apply(this.state, this.world, input, this.now))
  }

  /** Plans only when the engine said to, as the app does, so that a timer that it forgot shows as a lost message. */
  private settle(effects: Effects): void {
    this.paused.push(...effects.pauses.map(({ session }) => session))
    if (effects.replan) this.dueAt = this.now
  }

  pass(ms: number): void {
    const until = this.now + ms
    for (let spins = 0; this.dueAt <= until; spins++) {
      if (this.dueAt > this.now) [this.now, spins] = [this.dueAt, 0]
      if (spins > MOST_PLANS_AT_ONCE) throw new Error('The engine never comes to rest')
      const { sends, waitMs } = plan(this.state, this.world, this.now, new Set())
      this.dueAt = this.now + waitMs
      for (const send of sends) this.deliver(send)
    }
    this.now = until
  }

  private deliver(send: Send): void {
    const to = send.audience.replace('channel:', '')
    const attempt = this.answer(to)
    this.attempts++
    const message = toastText(this.state, send.notices, 'en', COMPUTER)
    if (attempt.ok && message) {
      const notices = send.notices.map(({ event, alert }) => ({ event, alert: describe(alert, 'en', COMPUTER) }))
      this.delivered.push({ to, at: this.now, title: message.title, lines: message.lines, notices })
    }
    this.feed({ type: 'attempt', send, attempt })
  }

  sleep(ms: number): void {
    this.now += ms
    this.feed({ type: 'wake', from: this.now - ms, to: this.now })
  }

  restart(downMs = 5000): void {
    this.state = JSON.parse(JSON.stringify(this.state))
    this.now += downMs
    this.feed({ type: 'start' })
  }

  act(action: Action, id?: string): void {
    const step = beginStep(this.state, this.world, this.now)
    act(step, action, id)
    this.settle(step.effects)
  }

  open = (): AlertView[] => openAlerts(this.state).map((alert) => describe(alert, 'en', COMPUTER))

  result(check: CheckView, type: 'result' | 'change' = 'result'): void {
    this.checks.set(check.key, check)
    this.feed({ type, check })
  }

  /** Moves the sessions on as the activity tracker does, and then tells the engine. */
  events(...loose: Loose<PluginEvent>[]): void {
    const events = loose.map((event) => ({ at: this.now, ...event }) as PluginEvent)
    for (const event of events) this.track(event)
    this.feed({ type: 'events', events })
  }

  lose(id: string): void {
    const session = Object.assign(this.sessions.get(id) as SessionView, { status: 'lost', waiting: null, inFlight: [] })
    this.feed({ type: 'lost', session, at: this.now })
  }

  private track(event: PluginEvent): void {
    const { at } = event
    if (event.type === 'session') {
      const { session: id, cwd, title = null, parent = null, subagent } = event
      const idle = { status: 'idle', startedAt: at, turnStartedAt: null, waiting: null, inFlight: [] }
      const view = { id, cwd, title, parent, subagent, ...idle, ...noSpending(), outcomes: noOutcomes() }
      this.sessions.set(id, view as unknown as SessionView)
    }
    const view = 'session' in event && this.sessions.get(event.session ?? '')
    if (!view) return
    view.lastActiveAt = at
    if (event.type === 'turn-start' || event.type === 'wait-end')
      Object.assign(view, { status: 'running', waiting: null })
    if (event.type === 'turn-end') Object.assign(view, { status: 'idle', waiting: null, inFlight: [] })
    if (event.type === 'session-end') view.status = 'ended'
    if (event.type === 'hold') view.status = event.paused ? 'paused' : 'running'
    if (event.type === 'wait-start') Object.assign(view, { status: 'waiting', waiting: { ...event, since: at } })
    if (event.type === 'call-start') view.inFlight = [{ ...event, startedAt: at }]
    if (event.type === 'call') view.inFlight = []
    if (event.type === 'usage') for (const { tokens } of [view, this.today]) tokens.output += event.output
  }
}
