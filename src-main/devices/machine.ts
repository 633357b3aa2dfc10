/** When a device is in use, when a stop is owed, and when to try. Pure: `observe` takes news, and `decide` the time. */
import { HOUR, MINUTE, SECOND } from '#shared/time'
import type { StopReason } from '#shared/wire/device-events'
import type { EventOf } from '#shared/wire/events'
import { isDriven, owedBy, sessionsOf } from './device'
import type { Device, Moment, Stop, Trace, Use } from './device'
import { hasStray, isUnseen, leftOf, noteOrphans, noteTrace, settleTraces, withoutTraces } from './leftovers/traces'

const IN_USE_MS = 10 * MINUTE
export const TRY_FOR_MS = HOUR
/** From the start of one attempt to the next. One that has not answered gets longer, and then goes on beside the next. */
export const RETRY_MS = { failed: SECOND, otherwise: 1500 }
/** How long a stop waits for the calls of a plugin that has not proved itself. */
const UNPROVEN_WAIT_MS = 10 * SECOND
/** A stop that is done within this time, with no failure, is no cause for alarm. */
const ALARM_AFTER_MS = 2 * SECOND
const UNSTOPPED_SHOWN_MS = 12 * HOUR
const MAX_USES = { proven: 200, unproven: 20 }
const MAX_RUNNING = 1000
const MAX_SESSIONS = 200

type Drive = Omit<EventOf<'drive'>, 'interlocks' | 'session'> & Pick<Use, 'instance' | 'line' | 'unproven'>

export type News =
  | Drive
  | { type: 'agent-stopped'; session: string; at: number }
  | { type: 'farewell'; instance: string }
  /** `lost`: its sessions that were in a turn. */
  | { type: 'gone'; instance: string; at: number; lost: string[] }
  | { type: 'attempted'; serial: number; error: string | null }
  /** Nothing is left of these calls that Belfry can find. `swept`: it looked for a stop, and ended what there was. */
  | { type: 'swept' | 'tidied'; calls: Trace[]; unseen?: boolean }
  | { type: 'halt' | 'marked-stopped' | 'acknowledged' }

export const isTrying = (device: Device, { now, hasStop }: Pick<Moment, 'now' | 'hasStop'>): boolean =>
  hasStop && now - (owedBy(device)?.at ?? -Infinity) < TRY_FOR_MS

/** Whether an owed stop is too young for an alarm. One from before the clock was set back is not. */
export const isQuiet = ({ quietUntil }: Stop, now: number): boolean =>
  now < quietUntil && quietUntil - now <= ALARM_AFTER_MS

/** A call is running, or what one left has yet to be ended. */
const mayBeDriven = (device: Device) => isDriven(device) || leftOf(device).length > 0

const nextSerial = ({ attempt }: Device) => (attempt?.serial ?? 0) + 1

const withSessionsOf = (uses: Use[], known: string[] = []) =>
  [...new Set([...known, ...sessionsOf(uses)])].slice(-MAX_SESSIONS)

/** A call that is vouched for is running until its end is heard of. All else is old news after ten minutes. */
function expire(device: Device, { now }: Moment): Device {
  const waitedMs = now - (owedBy(device)?.at ?? now)
  const uses = device.uses.filter(({ running, restored, unproven, seenAt }) => {
    if (unproven && waitedMs >= UNPROVEN_WAIT_MS) return false
    return (running.length > 0 && !restored && !unproven) || now - seenAt < IN_USE_MS
  })
  const unstopped = now - (device.unstopped?.at ?? now) < UNSTOPPED_SHOWN_MS ? device.unstopped : undefined
  return uses.length === device.uses.length && unstopped === device.unstopped ? device : { ...device, uses, unstopped }
}

function owe(device: Device, reason: StopReason, { now }: Moment, by: Use[]): Device {
  const sessions = withSessionsOf(device.uses, owedBy(device)?.sessions)
  const unproven = by.length > 0 && by.every((use) => use.unproven)
  const fresh = { at: now, attempts: 0, stoppedAt: null, error: null, countsFrom: nextSerial(device) }
  const quietUntil = owedBy(device)?.quietUntil ?? (device.unstopped ? 0 : now + ALARM_AFTER_MS)
  return { ...device, stop: { ...reason, ...fresh, quietUntil, sessions, unproven } }
}

/** Calls for a stop if one of the uses that it concerns still stands. */
function trigger(before: Device, reason: StopReason, concerns: (use: Use) => boolean, moment: Moment): Device {
  const device = expire(before, moment)
  const by = device.uses.filter(concerns)
  return by.length > 0 && moment.hasStop && !owedBy(device) ? owe(device, reason, moment, by) : device
}

/** While a stop is owed, a call that comes or goes may have moved the device again. */
function afterCallNews(device: Device): Device {
  const stop = owedBy(device)
  if (!stop) return device
  const sessions = withSessionsOf(device.uses, stop.sessions)
  return { ...device, stop: { ...stop, sessions, countsFrom: nextSerial(device) } }
}

function withUse(device: Device, known: Use | undefined, use: Use): Device {
  const others = device.uses.filter((other) => other !== known)
  // Each kind has room of its own, so that an impostor cannot push out a real use.
  const peers = others.filter(({ unproven }) => unproven === use.unproven)
  const isFull = peers.length >= MAX_USES[use.unproven ? 'unproven' : 'proven']
  const spare = isFull ? (peers.find(({ running }) => running.length === 0) ?? peers[0]) : undefined
  return { ...device, uses: [...others.filter((other) => other !== spare), use] }
}

function noteDrive(device: Device, news: Drive, moment: Moment): Device {
  const { instance, line, unproven, workspace, drive, state, at, despite = [] } = news
  const known = device.uses.find((use) => use.instance === instance && use.line[0] === line[0])
  const wasRunning = known?.running.includes(drive) === true
  if (!wasRunning && moment.now - at >= IN_USE_MS) return device
  const others = known?.running.filter((number) => number !== drive) ?? []
  const running = state === 'running' ? [...others, drive].slice(-MAX_RUNNING) : others
  const seenAt = Math.max(at, known?.seenAt ?? 0)
  const overruled = wasRunning ? known.despite : despite
  const use = { instance, line, workspace, running, seenAt, unproven, despite: overruled }

  // News can be late, or come twice after a crash. A stop that was called for after the call had ended has dealt with it.
  const { stop } = device
  const isDealtWith = stop?.stoppedAt != null && seenAt < stop.at && stop.at <= moment.now
  if (running.length === 0 && isDealtWith) return { ...device, uses: device.uses.filter((other) => other !== known) }

  const isNew = state === 'running' && !wasRunning
  const next = withUse(
    isNew && !unproven ? { ...device, unstopped: undefined, doubtedAt: undefined } : device,
    known,
    use,
  )
  if (state === 'running') return wasRunning ? next : afterCallNews(next)
  if (state === 'returned') return afterCallNews(next)
  return trigger(afterCallNews(next), { cause: state }, (other) => other === use, moment)
}

function noteAgentStopped(before: Device, session: string, at: number, moment: Moment): Device {
  const concerns = ({ line }: Use) => line.includes(session)
  const device = trigger(before, { cause: 'agent' }, concerns, moment)
  const by = device.uses.filter(concerns)
  if (moment.hasStop || by.length === 0) return device
  const wasDriving = by.some(({ running, seenAt }) => running.length > 0 || at - seenAt < SECOND)
  const sessions = withSessionsOf(by, device.unstopped?.sessions)
  return { ...device, unstopped: { at, sessions, wasDriving: wasDriving || device.unstopped?.wasDriving === true } }
}

function noteGone(device: Device, { instance, at, lost }: Extract<News, { type: 'gone' }>, moment: Moment): Device {
  const died = new Set<Use>()
  const uses = device.uses.map((use) => {
    if (use.instance !== instance) return use
    const wasDriving = use.running.length > 0
    const ended = { ...use, running: [], seenAt: wasDriving ? Math.max(at, use.seenAt) : use.seenAt, left: true }
    if (wasDriving || !use.left || use.line.some((session) => lost.includes(session))) died.add(ended)
    return ended
  })
  if (died.size === 0) return device
  return trigger(afterCallNews({ ...device, uses }), { cause: 'died' }, (use) => died.has(use), moment)
}

function noteAttempt(device: Device, serial: number, error: string | null, { now }: Moment): Device {
  const outcome = error === null ? 'ok' : 'failed'
  const attempt = device.attempt?.serial === serial ? ({ ...device.attempt, outcome } as const) : device.attempt
  const stop = owedBy(device)
  const isOfEarlierStop = stop && serial < nextSerial(device) - stop.attempts
  if (!stop || isOfEarlierStop) return { ...device, attempt }
  if (error !== null) return { ...device, attempt, stop: { ...stop, error, quietUntil: 0 } }
  if (serial < stop.countsFrom || mayBeDriven(device)) return { ...device, attempt, stop: { ...stop, error } }
  const unseen = isUnseen(device, now) || undefined
  const { unseenAt, strayAt } = device
  const doubtedAt = hasStray(device, now) ? now : undefined
  return { uses: [], attempt, stop: { ...stop, error, stoppedAt: now, unseen }, unseenAt, strayAt, doubtedAt }
}

export function observe(device: Device, news: News, moment: Moment): Device {
  switch (news.type) {
    case 'drive':
      return noteDrive(moment.hasStop ? noteTrace(device, news, moment.now) : device, news, moment)
    case 'agent-stopped':
      return noteAgentStopped(device, news.session, news.at, moment)
    case 'gone':
      return noteGone(noteOrphans(device, news.instance, news.at), news, moment)
    case 'attempted':
      return noteAttempt(device, news.serial, news.error, moment)
    case 'swept':
      return afterCallNews({
        ...withoutTraces(device, news.calls),
        ...(news.unseen && { unseenAt: moment.now, strayAt: moment.now }),
      })
    case 'tidied':
      return withoutTraces(device, news.calls)
    case 'farewell':
      if (!device.uses.some(({ instance }) => instance === news.instance)) return device
      return {
        ...device,
        uses: device.uses.map((use) => (use.instance === news.instance ? { ...use, left: true } : use)),
      }
    case 'halt':
      return moment.hasStop ? owe(device, { cause: 'halt' }, moment, []) : device
    case 'marked-stopped': {
      const stop = owedBy(device)
      const { attempt, traces } = device
      return { uses: [], attempt, traces, stop: stop ? { ...stop, stoppedAt: moment.now } : device.stop }
    }
    case 'acknowledged':
      if (device.doubtedAt && !owedBy(device)) return { ...device, strayAt: undefined, doubtedAt: undefined }
      return device.unstopped ? { ...device, unstopped: undefined } : device
  }
}

function reviewChecks(device: Device, moment: Moment): Device {
  const hasRecovered = (use: Use) => use.despite.some((check) => moment.isOk(use, check))
  const stillOverruled = (use: Use) => ({ ...use, despite: use.despite.filter((check) => !moment.isOk(use, check)) })
  const next = device.uses.some(hasRecovered) ? { ...device, uses: device.uses.map(stillOverruled) } : device
  if (!moment.hasStop || owedBy(next)) return next
  const by = next.uses.filter((use) => moment.failingFor(use))
  return by[0] ? owe(next, { cause: 'check', ...moment.failingFor(by[0]) }, moment, by) : next
}

function isAttemptDue(device: Device, moment: Moment): boolean {
  const { attempt, stop } = device
  if (!stop || !isTrying(device, moment)) return false
  if (!attempt || stop.attempts === 0) return true
  // The run after the calls have ended follows the one before it, as two at once may fight over a serial port.
  if (attempt.outcome !== 'pending' && attempt.serial < stop.countsFrom && !mayBeDriven(device)) return true
  return moment.steady - attempt.startedAt >= RETRY_MS[attempt.outcome === 'failed' ? 'failed' : 'otherwise']
}

/** An `attempt` that is new in the result is to be made now. */
export function decide(before: Device, moment: Moment): Device {
  const device = reviewChecks(settleTraces(expire(before, moment), moment.now), moment)
  if (!device.stop || !isAttemptDue(device, moment)) return device
  const attempt = { serial: nextSerial(device), startedAt: moment.steady, outcome: 'pending' } as const
  return { ...device, attempt, stop: { ...device.stop, attempts: device.stop.attempts + 1 } }
}

/** After a restart: attempts died with the app, and a call that was running may have ended long ago. */
export const restore = ({ uses, stop, attempt: _attempt, ...rest }: Device): Device => ({
  ...rest,
  uses: uses.map((use) => ({ ...use, restored: true })),
  stop: stop && { ...stop, countsFrom: 0 },
})
