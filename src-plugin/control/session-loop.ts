import type { PluginSettings } from '#shared/config/plugin'
import { isRecord } from '#shared/records'
import type { FaultKind, Gear } from '#shared/control'
import type { ControlState } from '#shared/wire/control-events'
import type { EventOf } from '#shared/wire/events'
import type { FinishedCall } from '../services'
import { waits } from './call-purpose'
import { feedback, FRESH_FEEDBACK, healthOf, isDiverging, isOscillating, redundancyOf } from './feedback'
import type { ControlParameters } from './feedback'
import { editsFile } from './file-edits'
import { CallFingerprints, mix, resultFingerprint } from './fingerprint'
import { advance, FRESH_PROGRESS } from './progress'
import type { Attempt } from './progress'
import { faultKindOf, Reliability, rounded } from './reliability'
import { Valve, valveLimit } from './valve'

/** A run of trouble is over after this many successes in a row. */
const SUCCESSES_TO_END_EPISODE = 4

/** A run of failures or of calls that get nowhere. The model is told of each at most once. */
export interface Episode {
  startedAt: number
  failures: number
  lastFailure?: { event: EventOf<'call'>; fault: FaultKind }
  told: boolean
}

/** All that the control loop knows of one session. */
export class SessionLoop {
  feedback = FRESH_FEEDBACK
  progress = FRESH_PROGRESS
  readonly reliability = new Reliability()
  readonly valve = new Valve()
  episode: Episode | undefined
  last: EventOf<'call'> | undefined
  /** How often in a row the latest call was made to the letter, which is what DSH's own reminder counts. */
  exactRepeats = 0
  /** A step that went past the valve, until the model is told. It is told once while the gear stays raised. */
  excess: { limit: number; told: boolean } | undefined
  recoveredResults = 0
  hasBegunTurn = false
  /** Settles when a resumed session has its earlier state back. */
  recovery: Promise<void> | undefined
  #pin: { gear: Gear; until: number } | undefined
  #fingerprints = new CallFingerprints()
  #lastCall: number | undefined
  #lastDescription: unknown
  #finished = 0
  #unobserved = 0

  /** The gear in force. */
  gearAt(now: number): Gear {
    if (this.#pin && now >= this.#pin.until) this.#pin = undefined
    return this.#pin?.gear ?? this.feedback.gear
  }

  pin(gear: Gear, until: number): void {
    this.#pin = { gear, until }
  }

  /** A person's new message may well ask for the same calls again. */
  beginTurn(): void {
    this.hasBegunTurn = true
    this.progress = FRESH_PROGRESS
    this.#fingerprints = new CallFingerprints()
    this.exactRepeats = 0
    this.episode = undefined
  }

  /** Takes a finished call. Returns false if it was no evidence either way. */
  observe(finished: FinishedCall, parameters: ControlParameters): boolean {
    const { call, event, unknown, jobEnded } = finished
    const cancelled = event.outcome === 'cancelled' && !unknown
    if (jobEnded) {
      // The loop may have been switched on since the job began.
      if (!unknown && this.#unobserved > 0) this.#unobserved--
    } else if (!finished.byPerson) {
      this.#finished++
      if (unknown || cancelled) this.#unobserved++
    }
    if (finished.byPerson || finished.waited || cancelled) return false

    const failed = !unknown && event.outcome !== 'ok'
    const fault = failed ? faultKindOf(event, finished.exitCode) : undefined
    const fingerprint = this.#fingerprints.of(call.tool, call.args)
    this.last = event
    if (!jobEnded) this.#countRepeats(fingerprint, call.args)
    if (!jobEnded || failed) this.progress = advance(this.progress, this.#attemptOf(finished, fingerprint, failed))
    // What is not known to have worked ends no run of failures.
    if (!unknown) {
      this.feedback = feedback(this.feedback, { tool: event.tool, call: fingerprint, failed }, parameters)
      this.reliability.add(event.tool, fault, event.latencyMs)
    }

    if (fault || this.progress.stuck) this.episode ??= { startedAt: event.at, failures: 0, told: false }
    else if (this.feedback.successes >= SUCCESSES_TO_END_EPISODE) this.episode = undefined
    if (fault && this.episode) {
      this.episode.failures++
      this.episode.lastFailure = { event, fault }
    }
    return !unknown
  }

  #countRepeats(fingerprint: number, args: unknown): void {
    const description = isRecord(args) ? args.description : undefined
    const same = fingerprint === this.#lastCall && description === this.#lastDescription
    this.exactRepeats = same ? this.exactRepeats + 1 : 1
    this.#lastCall = fingerprint
    this.#lastDescription = description
  }

  #attemptOf({ call, event, jobEnded, resultTexts }: FinishedCall, fingerprint: number, failed: boolean): Attempt {
    // A job's output is not seen, so its failure counts as the same one only until the next edit.
    const result = jobEnded ? this.progress.revision : resultFingerprint(resultTexts)
    return {
      pair: mix(mix(fingerprint, Number(failed)), result),
      failed,
      waits: waits(call),
      edit: !failed && editsFile(call) ? fingerprint : undefined,
      at: event.at,
    }
  }

  gauges({ control, stability }: PluginSettings, now: number): ControlState {
    const state = this.feedback
    const { stuck } = this.progress
    const { escalateAt, deescalateAt, oscillationRatio, entropyWarnAt } = control
    const observationRate = this.#finished === 0 ? null : rounded(1 - this.#unobserved / this.#finished)
    const gear = this.gearAt(now)
    return {
      gear,
      pinned: this.#pin !== undefined,
      pHat: rounded(state.pHat),
      health: healthOf(state, control, { stuck, observationRate }),
      stuck,
      struggling: state.struggling,
      results: state.results,
      streak: state.streak,
      diverging: isDiverging(state, control),
      oscillation: state.oscillation === null ? null : rounded(state.oscillation),
      oscillating: isOscillating(state, control),
      redundancy: rounded(redundancyOf(state, control)),
      entropy: state.entropy === null ? null : rounded(state.entropy),
      lowEntropy: state.lowEntropy,
      observationRate,
      valve: { calls: this.valve.shown, limit: valveLimit(gear, stability), enforced: stability.enforce },
      thresholds: { escalateAt, deescalateAt, oscillationRatio, entropyWarnAt },
      tools: this.reliability.leastReliable(),
      faults: { ...this.reliability.faults },
    }
  }
}
