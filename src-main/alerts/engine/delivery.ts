import type { Attempt } from '../../channels/courier'
import { end, openAlerts, raise } from './lifecycle'
import { audiencesOf, markTold, newHearing, owedTo, TOAST } from './routing'
import type { Audience, Notice } from './routing'
import { MINUTE, SECOND } from './state'
import type { AudienceHealth } from './state'
import type { Presence, Step } from './step'

/** Past this many messages in this time, a person gets the rest as one. */
const BURST = { messages: 5, within: 30 * SECOND }
const MOST_SINGLES = 3
const BACK_OFF = { first: SECOND, most: 5 * MINUTE }
const REFUSED_BACK_OFF = { first: MINUTE, most: 30 * MINUTE }
const DEAD_AFTER = 10 * MINUTE

/** One message. Several notices make a digest, and none the summary of an absence. */
export interface Send {
  audience: string
  notices: Notice[]
}

const healthOf = ({ state }: Step, audience: string): AudienceHealth =>
  (state.audiences[audience] ??= {
    failures: 0,
    failingSince: null,
    failedAt: null,
    firmWait: false,
    nextAt: 0,
    recent: [],
    error: null,
    deliveredAt: null,
  })

/** The next message of each audience that is not `busy` with one, and how long until there may be more. */
export function planSends(step: Step, presence: Presence, busy: ReadonlySet<string>) {
  const { state } = step
  // What is over goes first, so that a relapse is not followed by the news of the recovery before it.
  const alerts = [...state.closed, ...openAlerts(state)]
  const sends: Send[] = []
  const queued = new Map<string, number>()
  let wait = Infinity
  for (const audience of audiencesOf(step, presence)) {
    const { notices, wait: idle } = owedTo(step, audience, presence, alerts)
    queued.set(audience.name, notices.length)
    wait = Math.min(wait, idle)
    if (busy.has(audience.name)) continue
    if (audience.reader === 'desk' && state.away?.to && !state.away.toasted) {
      state.away.toasted = true
      sends.push({ audience: TOAST, notices: [] })
    } else if (notices.length) {
      const blocked = blockedFor(step, audience)
      const single = audience.reader === 'program' || notices.length <= MOST_SINGLES
      if (blocked > 0) wait = Math.min(wait, blocked)
      else sends.push({ audience: audience.name, notices: single ? notices.slice(0, 1) : notices })
    }
  }
  return { sends, queued, wait }
}

function blockedFor(step: Step, { name, reader }: Audience): number {
  const { nextAt, recent } = healthOf(step, name)
  const burstEnds = reader === 'program' ? 0 : (recent.at(-BURST.messages) ?? -Infinity) + BURST.within
  return Math.max(nextAt, burstEnds) - step.steady
}

/** Only now does a notice count as sent. A failed toast is not tried again: the channels take over. */
export function onAttempt(step: Step, { audience, notices }: Send, attempt: Attempt): void {
  step.effects.replan = true
  for (const { alert, event, urgency, round } of notices) {
    const hearing = (alert.heard[audience] ??= newHearing())
    hearing.failures = attempt.ok ? 0 : hearing.failures + 1
    if (!attempt.ok && audience !== TOAST) continue
    if (event !== 'resolved') markTold(step, alert, audience, { urgency, round }).over = false
    else if (alert.resolved) hearing.over = true
    // It came back while the news of its end was on the way.
    else delete alert.heard[audience]
  }
  if (attempt.ok) onDelivered(step, audience, attempt.gapMs)
  else if (audience !== TOAST) onFailed(step, audience, attempt)
}

function onDelivered(step: Step, audience: string, gapMs: number): void {
  const { steady } = step
  const health = healthOf(step, audience)
  if (health.failures > 0) {
    // The network is back, so the others need not sit out their back-off.
    for (const other of Object.values(step.state.audiences))
      if (other.failures && !other.firmWait) other.nextAt = steady
  }
  const recent = [...health.recent.slice(1 - BURST.messages), steady]
  Object.assign(health, { failures: 0, failingSince: null, error: null, firmWait: false })
  Object.assign(health, { nextAt: steady + gapMs, recent, deliveredAt: step.now })
  end(step, audience, 'recovered')
}

function onFailed(step: Step, audience: string, { error, permanent, retryAfterMs }: Attempt & { ok: false }): void {
  const { state, steady } = step
  const health = healthOf(step, audience)
  const { first, most } = permanent ? REFUSED_BACK_OFF : BACK_OFF
  const wait = Math.max(retryAfterMs ?? 0, Math.min(first * 2 ** Math.min(health.failures, 20), most))
  const excused = !permanent && (steady < state.graceUntil || !step.world.isOnline())
  const failingSince = excused ? steady : (health.failingSince ?? steady)
  const firmWait = permanent || retryAfterMs !== undefined
  Object.assign(health, { failures: health.failures + 1, failingSince, failedAt: steady, error })
  Object.assign(health, { nextAt: steady + wait, firmWait })
  if (!permanent && steady - failingSince < DEAD_AFTER) return
  const facts = { kind: 'channel', channel: audience.slice(audience.indexOf(':') + 1), error } as const
  raise(step, { key: audience, group: audience, severity: 'warning', facts })
}

/** A channel was edited, disabled or removed, so its record says nothing about it any more. */
export function forgetAudience(step: Step, audience: string): void {
  delete step.state.audiences[audience]
  end(step, audience, 'withdrawn')
  step.effects.replan = true
}
