import type { Expectation } from '#shared/api/checks'
import type { Definition } from '#shared/checks/definition'
import { messageOf } from '#shared/errors'
import { formatDuration } from '#shared/format'
import type { Language } from '#shared/messages/define'
import { networkMessages } from '#shared/messages/network'
import type { Plan } from '../file/plan'
import { failure } from '../kind'
import type { Probe, Reading } from '../kind'
import { createCapture } from './capture'
import type { Capture } from './capture'
import type { Drivers } from './drivers'
import { createJudge } from './judge'
import type { Judge, Verdict } from './judge'
import { RunUnderWay } from './under-way'

const MAX_HOST_CHARS = 255
/** How long closing waits for a cancelled read, which may have processes to end. */
const CLOSE_GRACE_MS = 2000

export interface RunResult extends Verdict {
  observedAt: number
  durationMs: number
  /** Null when the other end never answered. */
  latencyMs: number | null
  host?: string
}

interface RunOptions {
  language: Language
  /** Taken off the deadline, so that a check that always times out does not fall ever further behind. */
  lateMs?: number
  /** Asked just before reading. False calls the run off. */
  mayRun?(): Promise<boolean>
  /** When a person asked for it. */
  askedAt?: number
}

/** Runs one check, each time within its deadline. Call `run` again only once it has resolved. */
export interface Runner {
  readonly unjudged: Expectation[]
  /** Undefined when it was cancelled or called off. Rejects only for a fault of Belfry's own. */
  run(options: RunOptions): Promise<RunResult | undefined>
  cancel(): void
  accept(token: string): Promise<void>
  close(): Promise<void>
}

const tenths = (ms: number) => Math.round(ms * 10) / 10

export const createRunner = (plan: Plan, definition: Definition, drivers: Drivers): Runner =>
  new CheckRunner(plan, definition, drivers)

/** A class, as there may be thousands. */
class CheckRunner implements Runner {
  readonly #plan: Plan
  readonly #definition: Definition
  readonly #drivers: Drivers
  readonly #capture: Capture
  readonly #judge: Judge
  #opening: Promise<Probe> | undefined
  #probe: Probe | undefined
  /** A read is under way, perhaps long past its deadline. */
  #busy = false
  #whenFree: (() => void) | undefined
  #cancel: (() => void) | undefined

  constructor(plan: Plan, definition: Definition, drivers: Drivers) {
    this.#plan = plan
    this.#definition = definition
    this.#drivers = drivers
    this.#capture = createCapture(plan.hidden)
    this.#judge = createJudge(definition, this.#capture)
  }

  get unjudged(): Expectation[] {
    return this.#judge.unjudged
  }

  #conclude(reading: Reading, language: Language, startedAt: number): RunResult {
    const durationMs = tenths(performance.now() - startedAt)
    let verdict: Verdict
    try {
      verdict = this.#judge(reading, language)
    } catch (error) {
      // A reply can be nested deeply enough to overflow the stack.
      verdict = this.#judge(failure('error', messageOf(error)), language)
    }
    const lost = verdict.faults.includes('unreachable') || verdict.faults.includes('timeout')
    const latencyMs = lost ? null : tenths(reading.latencyMs ?? durationMs)
    const host = this.#probe?.host && this.#capture.line(this.#probe.host.toLowerCase(), MAX_HOST_CHARS)
    return Object.assign(verdict, { observedAt: Date.now(), durationMs, latencyMs, host })
  }

  run({ language, lateMs = 0, mayRun, askedAt }: RunOptions): Promise<RunResult | undefined> {
    const plan = this.#plan
    return new Promise((resolve, reject) => {
      const run = new RunUnderWay(plan.timeoutMs, language, askedAt)
      let startedAt = performance.now()
      let over = false
      const finish = (reading?: Reading) => {
        if (over) return
        over = true
        // It would keep all of this run in memory until the next.
        this.#cancel = undefined
        clearTimeout(deadline)
        try {
          resolve(reading && this.#conclude(reading, language, startedAt))
        } catch (error) {
          reject(error)
        }
      }
      const abort = (reading?: Reading) => {
        if (over) return
        finish(reading)
        this.#whenFree = undefined
        run.abort()
      }
      const timeOut = () =>
        abort(failure('timeout', networkMessages[language].timedOutAfter(formatDuration(plan.timeoutMs, language))))
      // After a stall of this process, an answer that is already here gets its turn before the deadline does.
      const deadline = setTimeout(() => setImmediate(timeOut), plan.timeoutMs - lateMs)
      this.#cancel = () => abort()

      const read = async () => {
        this.#busy = true
        let reading: Reading | undefined
        try {
          this.#probe ??= await (this.#opening ??= this.#drivers.open(this.#definition, plan))
          if ((!mayRun || (await mayRun())) && !over) {
            startedAt = performance.now()
            reading = await this.#probe.read(run)
          }
        } catch (error) {
          reading = failure('error', messageOf(error))
        }
        this.#busy = false
        finish(reading)
        const waiting = this.#whenFree
        this.#whenFree = undefined
        waiting?.()
      }

      if (this.#busy) this.#whenFree = () => void read()
      else void read()
    })
  }

  cancel(): void {
    this.#cancel?.()
  }

  async accept(token: string): Promise<void> {
    await this.#probe?.accept?.(token)
  }

  async close(): Promise<void> {
    this.cancel()
    await this.#opening?.then((opened) => opened.close?.()).catch(() => {})
    if (!this.#busy) return
    await new Promise<void>((resolve) => {
      const grace = setTimeout(resolve, CLOSE_GRACE_MS)
      this.#whenFree = () => resolve(clearTimeout(grace))
    })
  }
}
