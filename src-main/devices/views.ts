import type { DeviceAlarm, DeviceView, HaltResult, StopView } from '#shared/api/devices'
import type { Language } from '#shared/messages/define'
import { stopMessages } from '#shared/messages/stops'
import type { DeviceNews } from '#shared/wire/device-events'
import { reword } from '#shared/wording/reword'
import { owedBy, sessionsOf } from './device'
import type { Device, Stop } from './device'
import type { Interlock } from './interlocks'
import { isDoubted } from './leftovers/traces'
import { isQuiet, isTrying, TRY_FOR_MS } from './machine'

/** A device as the API, the plugins and the alerts see it. */
export interface Standing {
  view: DeviceView
  news?: DeviceNews
  alarm?: DeviceAlarm
}

const stopView = ({
  sessions: _sessions,
  unproven: _unproven,
  countsFrom: _from,
  quietUntil: _quiet,
  ...view
}: Stop): StopView => view

function alarmOf(id: string, device: Device, hasStop: boolean, now: number): DeviceAlarm | undefined {
  const [owed, { unstopped }] = [owedBy(device), device]
  const doubt = isDoubted(device, now) ? ({ device: id, stage: 'stray', critical: false } as const) : undefined
  if (!owed) return unstopped ? { device: id, stage: 'noStop', critical: unstopped.wasDriving } : doubt
  const stage = isTrying(device, { now, hasStop }) ? 'trying' : hasStop ? 'gaveUp' : 'actionGone'
  const isEarly = stage === 'trying' && isQuiet(owed, now)
  return isEarly ? doubt : { device: id, stage, critical: true, stop: stopView(owed) }
}

function newsOf(id: string, { stop }: Device, view: DeviceView, now: number): DeviceNews | undefined {
  if (!stop || now - (stop.stoppedAt ?? now) > TRY_FOR_MS) return view.hasStop ? { id } : undefined
  const { cause, check, reading, at, sessions, unseen } = stop
  const state = stop.stoppedAt !== null ? 'stopped' : view.state === 'stopping' ? 'stopping' : 'notStopped'
  return { id, stop: { cause, check, reading, at, sessions, state, unseen } }
}

export function standingOf(id: string, device: Device, { needs, action }: Interlock, now: number): Standing {
  const { uses, stop, unstopped } = device
  const [owed, hasStop] = [owedBy(device), action !== undefined]
  const resting = uses.length > 0 ? 'inUse' : 'idle'
  const state = isTrying(device, { now, hasStop }) ? 'stopping' : owed || unstopped ? 'notStopped' : resting
  const sessions = [...new Set([...sessionsOf(uses), ...((owed ?? unstopped)?.sessions ?? [])])]
  const view: DeviceView = { id, needs, hasStop, state, sessions, lastStop: stop ? stopView(stop) : null }
  const alarm = alarmOf(id, device, hasStop, now)
  return { view, news: newsOf(id, device, view, now), alarm }
}

/** What has become of a device that was to be stopped. */
export function resultOf({ id, state, hasStop, lastStop }: DeviceView, language: Language): HaltResult {
  const t = stopMessages[language].result
  if (state === 'stopping')
    return { id, outcome: 'trying', text: t.trying(id, lastStop?.error ? reword(lastStop.error, language) : null) }
  if (!hasStop) return { id, outcome: 'notStopped', text: t.noStop(id) }
  if (state === 'notStopped') return { id, outcome: 'notStopped', text: t.gaveUp(id) }
  return { id, outcome: 'stopped', text: t[lastStop?.unseen ? 'unseen' : 'stopped'](id) }
}
