import { valueAt } from '#shared/input/json-path'
import { controlModelMessages } from '#shared/messages/control-model'
import type { Gear } from '#shared/control'
import { atMost, contained } from '../contain'
import type { HostAgent } from '../host'
import type { FinishedCall, PluginServices } from '../services'
import { logResult, summaryEntry } from './log-entries'
import { takeNotices } from './notices'
import { recover } from './recovery'
import { SessionLoop } from './session-loop'
import type { StateLog } from './state-log'

/** A session that is older than this when it appears has been resumed. */
const NEW_SESSION_MS = 1000
const MAX_RECOVERY_WAIT_MS = 500

type Verdicts = Record<'stuck' | 'struggling', boolean>
const verdictsOf = (loop: SessionLoop): Verdicts => ({
  stuck: loop.progress.stuck,
  struggling: loop.feedback.struggling,
})

/** Runs one `SessionLoop` per session, and tells the app and the state log what they do. */
export class ControlLoop {
  readonly #services: PluginServices
  readonly #log: StateLog
  readonly #loops = new Map<string, SessionLoop>()
  readonly #changed = new Set<string>()
  /** The valve's own refusals are not failures, or it would hold itself shut. */
  readonly #throttled = new WeakSet<object>()

  constructor(services: PluginServices, log: StateLog) {
    this.#services = services
    this.#log = log
  }

  loopOf(session: string): SessionLoop {
    let loop = this.#loops.get(session)
    if (!loop) this.#loops.set(session, (loop = new SessionLoop()))
    return loop
  }

  attach({ id, session }: HostAgent): void {
    if (this.#loops.has(id)) return
    const loop = this.loopOf(id)
    const ts = Date.now()
    this.#log.add({ ts, event: 'session-start', sid: id })
    const createdAt = valueAt(session.header, ['createdAt'])
    if (typeof createdAt !== 'number' || Math.abs(ts - createdAt) < NEW_SESSION_MS) return
    const recovered = recover(id, loop, this.#log).then((found) => void (found && this.#changed.add(id)))
    loop.recovery = atMost(MAX_RECOVERY_WAIT_MS, 'recovering a session', recovered).then(
      () => (loop.recovery = undefined),
    )
  }

  /** Counts a call against the valve, and returns the reason if the valve refuses it. */
  admit(session: string, tool: string, identity: object, mustPass: () => boolean): string | undefined {
    const loop = this.#loops.get(session)
    if (!loop) return undefined
    const { stability, watchOnly, language } = this.#services.settings.current
    const limit = loop.valve.count(tool, stability)
    if (limit === undefined || watchOnly || mustPass()) return undefined

    const { calls: turn, gear: mode } = loop.valve
    const blocked = stability.enforce
    this.#log.add({
      ts: Date.now(),
      event: 'stability-warn',
      sid: session,
      tool,
      turn,
      max: limit,
      mode,
      blocked,
    })
    if (!blocked) {
      loop.excess ??= { limit, told: false }
      return undefined
    }
    this.#throttled.add(identity)
    return controlModelMessages[language].valveRefusal(limit)
  }

  observe(finished: FinishedCall): void {
    const { event } = finished
    const sid = event.session
    const loop = sid === undefined ? undefined : this.#loops.get(sid)
    if (sid === undefined || !loop) return
    this.#changed.add(sid)
    if (event.outcome === 'blocked' && this.#throttled.has(finished.identity)) return

    const before = loop.feedback
    const wasStuck = loop.progress.stuck
    const { control } = this.#services.settings.current
    if (loop.observe(finished, control)) logResult(this.#log, event, before, loop, control)
    const after = loop.feedback
    if (after.gear !== before.gear) {
      this.#services.link.report({ type: 'gear', at: event.at, session: sid, from: before.gear, to: after.gear })
    }
    if (wasStuck !== loop.progress.stuck || before.struggling !== after.struggling) {
      this.#reportVerdicts(sid, loop, { stuck: wasStuck, struggling: before.struggling })
    }
  }

  beginTurn(session: string): void {
    const loop = this.#loops.get(session)
    if (!loop) return
    const verdicts = verdictsOf(loop)
    loop.beginTurn()
    this.#reportVerdicts(session, loop, verdicts)
  }

  /** Opens the valve for a new step, and returns what the model should be told first. */
  beginStep(agent: HostAgent): string[] {
    const { settings, link, observer } = this.#services
    const loop = this.loopOf(agent.id)
    const now = Date.now()
    const readings = () => link.readings(observer.cwdOf(agent))
    const notices = settings.current.watchOnly ? [] : takeNotices(loop, settings.current, readings, now)
    const gear = loop.gearAt(now)
    if (gear === 'fast') loop.excess = undefined
    loop.valve.beginStep(gear)
    return notices
  }

  pin(session: string, gear: Gear): void {
    const { manualModeMs } = this.#services.settings.current.control
    this.loopOf(session).pin(gear, Date.now() + manualModeMs)
    this.#changed.add(session)
    // So that the gauge lets go of the gear even if no call follows.
    setTimeout(
      contained('releasing a gear', () => this.#reportGauges(session)),
      manualModeMs + 1,
    ).unref()
  }

  reportChanged(): void {
    for (const session of this.#changed) this.#reportGauges(session)
    this.#changed.clear()
  }

  detach(session: string): void {
    const loop = this.#loops.get(session)
    if (!loop) return
    if (this.#changed.delete(session)) this.#reportGauges(session)
    this.#loops.delete(session)
    this.#log.add(summaryEntry(session, loop))
  }

  /** Takes back the verdicts in force, as nothing would end them once the loop is off. */
  withdrawVerdicts(): void {
    for (const [session, loop] of this.#loops) {
      const verdicts = verdictsOf(loop)
      loop.beginTurn()
      loop.feedback = { ...loop.feedback, struggling: false }
      this.#reportVerdicts(session, loop, verdicts)
    }
  }

  detachAll(): void {
    for (const session of this.#loops.keys()) this.detach(session)
  }

  #reportGauges(session: string): void {
    const { link, settings } = this.#services
    const at = Date.now()
    const state = this.#loops.get(session)?.gauges(settings.current, at)
    if (state) link.report({ type: 'control', at, session, state })
  }

  #reportVerdicts(session: string, loop: SessionLoop, before: Verdicts): void {
    const after = verdictsOf(loop)
    const at = Date.now()
    for (const verdict of ['stuck', 'struggling'] as const) {
      const active = after[verdict]
      if (active === before[verdict]) continue
      this.#changed.add(session)
      // The call that makes it stuck is the repeated one, which need not have failed.
      const failure = active && verdict === 'struggling' && loop.episode?.lastFailure?.event
      const { tool = '', summary = '' } = failure || loop.last || {}
      this.#log.add({ ts: at, event: 'verdict', sid: session, verdict, active, tool })
      this.#services.link.report({ type: 'verdict', at, session, verdict, active, tool, summary })
    }
  }
}
