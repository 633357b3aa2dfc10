import type { PluginSettings } from '#shared/config/plugin'
import { isRecord } from '#shared/records'
import type { FaultKind, Gear } from '#shared/control'
import type { ControlState } from '#shared/wire/control-events'
import type { EventOf } from '#shared/wire/events'
import type { FinishedCall } from '../services'
import { editsFile, waits } from './call-purpose'
import { feedback, FRESH_FEEDBACK, healthOf, isDiverging, isOscillating, redundancyOf } from './feedback'
import type { ControlParameters } from './feedback'
import { CallFingerprints, mix, resultFingerprint } from './fingerprint'
import { advance, FRESH_PROGRESS } from './progress'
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
    const { call, event } = finished
    if (finished.byPerson) return false
    this.#finished++
    // A background job's start says nothing of how the job ends.
    if (event.outcome === 'cancelled' || (event.outcome === 'ok' && event.latencyMs === undefined)) this.#unobserved++
    if (event.outcome === 'cancelled') return false

    const failed = event.outcome !== 'ok'
    const fault = failed ? faultKindOf(event, finished.exitCode) : undefined
    const fingerprint = this.#fingerprints.of(call.tool, call.args)
    const description = isRecord(call.args) ? call.args.description : undefined
    const same = fingerprint === this.feedback.recent.at(-1)?.call && description === this.#lastDescription
    this.exactRepeats = same ? this.exactRepeats + 1 : 1
    this.#lastDescription = description
    this.last = event

    const pair = mix(mix(fingerprint, Number(failed)), resultFingerprint(finished.resultTexts))
    this.feedback = feedback(this.feedback, { tool: event.tool, call: fingerprint, failed }, parameters)
    this.progress = advance(this.progress, {
      pair,
      failed,
      waits: waits(call),
      edits: !failed && editsFile(call),
      at: event.at,
    })
    this.reliability.add(event.tool, fault, event.latencyMs)

    if (fault || this.progress.stuck) this.episode ??= { startedAt: event.at, failures: 0, told: false }
    else if (this.feedback.successes >= SUCCESSES_TO_END_EPISODE) this.episode = undefined
    if (fault && this.episode) {
      this.episode.failures++
      this.episode.lastFailure = { event, fault }
    }
    return true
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
