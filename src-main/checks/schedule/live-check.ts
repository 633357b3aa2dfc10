import { isDeepStrictEqual } from 'node:util'
import type { CheckDetail, CheckView } from '#shared/api/checks'
import { afterRun, nextRunInMs, NO_RUNS } from '#shared/checks/stability'
import { freshForMs } from '#shared/checks/status'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { callGuarded, reportCaught } from '#shared/signal'
import type { Clock } from '../../kernel/clock'
import type { Plan } from '../file/plan'
import type { Drivers } from '../run/drivers'
import { createRunner } from '../run/runner'
import type { Runner, RunResult } from '../run/runner'
import { RecentRuns } from './recent-runs'
import { TICK_MS } from './timetable'
import type { Job, Timetable } from './timetable'
import { describeTarget, initialView } from './view'

/** An agent may ask for this many runs of one check in a row, and then for one every `RATION_MS`. */
const RATION_BURST = 10
const RATION_MS = 2000

export interface Surroundings {
  drivers: Drivers
  timetable: Timetable
  language(): Language
  clock: Clock
  /** Whether a workspace's check is still what the user trusted. */
  stillTrusted(plan: Plan): Promise<boolean>
  onResult(view: CheckView): void
  onChange(view: CheckView): void
}

/** One check in the running app: when it runs next, and what is known of it. A class, as there may be thousands. */
export class LiveCheck implements Job {
  plan: Plan
  /** Replaced, never changed, so a listener may keep it. */
  view: CheckView
  readonly #around: Surroundings
  readonly #runner: Runner | undefined
  readonly #recent = new RecentRuns()
  #stability = NO_RUNS
  #expectations: RunResult['expectations'] | undefined
  #question: RunResult['question']
  #target: string | undefined
  #freshUntil = Infinity
  #nextDueAt = Infinity
  /** Its time came while a run was still going. */
  #owedSince: number | undefined
  #running: Promise<void> | undefined
  #rationedUntil = -Infinity
  #closed = false

  constructor(plan: Plan, around: Surroundings) {
    this.plan = plan
    this.#around = around
    this.#runner = plan.definition && !plan.suspended ? createRunner(plan, plan.definition, around.drivers) : undefined
    this.view = initialView(plan, checkMessages[around.language()][plan.suspended ?? 'pending'], Date.now())
  }

  get scheduled(): boolean {
    return this.plan.enabled && this.#runner !== undefined && !this.#closed
  }

  /** Takes on a plan that is at most spelled differently, and says whether it was. */
  adopt(plan: Plan): boolean {
    if (!isDeepStrictEqual({ ...this.plan, written: null }, { ...plan, written: null })) return false
    this.plan = plan
    this.#target = undefined
    return true
  }

  scheduleAt(dueAt: number): void {
    this.#nextDueAt = dueAt
    if (this.scheduled) this.#around.timetable.set(this, dueAt)
  }

  onDue(dueAt: number): void {
    const { intervalMs } = this.plan
    const now = this.#around.clock.awake()
    // Runs that were missed are dropped, and the check keeps its place in the interval.
    this.scheduleAt(dueAt + intervalMs * (Math.floor(Math.max(0, now - dueAt) / intervalMs) + 1))
    this.expire(now)
    if (this.#running) this.#owedSince = now
    else void this.#start()
  }

  /** Stops a reading that is too old from counting. */
  expire(now: number): void {
    if (now <= this.#freshUntil) return
    this.#freshUntil = Infinity
    const reasons = [checkMessages[this.#around.language()].stale]
    this.view = { ...this.view, state: 'unknown', cause: 'stale', since: Date.now(), reasons, faults: [] }
    this.#around.onChange(this.view)
  }

  /** A run that spans a sleep measured the sleep. Readings age during it, so by the wall clock. */
  wake(): void {
    this.#owedSince = undefined
    this.#runner?.cancel()
    const { observedAt } = this.view
    if (observedAt !== null && Date.now() - observedAt > freshForMs(this.plan)) this.expire(Infinity)
  }

  /** Resolves with a reading that began after the call, unless the run that was going has just timed out. */
  async runNow(byAgent: boolean, askedAt = Date.now()): Promise<void> {
    if (byAgent && (this.plan.switchedOff || !this.#takeRation())) return this.#running
    if (this.#running) {
      await this.#running
      if (this.view.faults.includes('timeout')) return
    }
    await (this.#running ?? this.#start(0, byAgent ? undefined : askedAt))
  }

  /** False when the check is no longer asking that. */
  async accept(token: string): Promise<boolean> {
    if (this.#question?.token !== token) return false
    await this.#runner?.accept(token)
    return true
  }

  detail(): CheckDetail {
    const { source, written } = this.plan
    return {
      ...this.view,
      source,
      target: (this.#target ??= describeTarget(written)),
      description: typeof written.description === 'string' ? written.description : undefined,
      running: this.#running !== undefined,
      expectations: (this.view.cause !== 'stale' && this.#expectations) || (this.#runner?.unjudged ?? []),
      question: this.#question,
      recent: this.#recent.list(),
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#around.timetable.delete(this)
    await this.#runner?.close()
  }

  #takeRation(): boolean {
    const now = this.#around.clock.awake()
    if (this.#rationedUntil - now > (RATION_BURST - 1) * RATION_MS) return false
    this.#rationedUntil = Math.max(now, this.#rationedUntil) + RATION_MS
    return true
  }

  #start(lateMs = 0, askedAt?: number): Promise<void> | undefined {
    if (this.#closed) return undefined
    const around = this.#around
    const mayRun = this.plan.source === 'workspace' ? () => around.stillTrusted(this.plan) : undefined
    const lastSleep = around.clock.sleeps().at(-1)
    const end = (result: RunResult | void) => {
      const slept = around.clock.sleeps().at(-1) !== lastSleep
      this.#running = undefined
      if (result && !slept && !this.#closed) callGuarded('recording a check', () => this.#record(result), undefined)
      const owedSince = this.#owedSince
      this.#owedSince = undefined
      if (owedSince !== undefined) void this.#start(Math.min(TICK_MS, around.clock.awake() - owedSince))
    }
    // With no result the last reading goes stale, so such a fault is never green.
    const fail = (error: unknown) => end(reportCaught('running a check', error))
    return (this.#running = this.#runner?.run({ language: around.language(), lateMs, mayRun, askedAt }).then(end, fail))
  }

  #record(result: RunResult): void {
    const { state, observedAt, durationMs, data, reasons, faults, host, sensors } = result
    this.#expectations = result.expectations
    this.#question = result.question
    if (!this.plan.enabled) {
      this.view = { ...this.view, observedAt, durationMs, data, reasons }
      return this.#around.onChange(this.view)
    }

    const now = this.#around.clock.awake()
    this.#freshUntil = now + freshForMs(this.plan)
    this.#recent.add(result)
    // A reading that is lost is looked for again as soon as one that fails.
    const counts = state !== 'unknown' || this.#stability.passing !== undefined
    if (counts) this.#stability = afterRun(this.#stability, state === 'ok')
    const retryInMs = nextRunInMs(this.#stability, this.plan.intervalMs, this.plan.alert)
    if (retryInMs < this.plan.intervalMs && now + retryInMs < this.#nextDueAt) this.scheduleAt(now + retryInMs)

    // Spelled out, since a spread would cost as much as judging the reading.
    const { key, id, workspace, kind, intervalMs, timeoutMs, dependsOn, alert } = this.view
    this.view = {
      key,
      id,
      workspace,
      kind,
      state,
      cause: state === 'unknown' ? 'unavailable' : undefined,
      observedAt,
      since: state === this.view.state ? this.view.since : observedAt,
      durationMs,
      data,
      reasons,
      faults,
      unstable: this.#stability.unstable,
      intervalMs,
      timeoutMs,
      link: host === undefined ? undefined : this.#recent.linkQuality(),
      host,
      sensors,
      dependsOn,
      alert,
    }
    this.#around.onResult(this.view)
  }
}
