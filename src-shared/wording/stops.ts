import type { DeviceAlarm } from '../api/devices'
import type { Language } from '../messages/define'
import { stopMessages } from '../messages/stops'
import type { StopReason } from '../wire/device-events'
import { reword } from './reword'

export const whyStopped = (reason: StopReason, language: Language) =>
  stopMessages[language].why({ ...reason, reading: reword(reason.reading ?? '', language) })

/** An alert's title and lines. */
export function wordAlarm({ device, stage, stop }: DeviceAlarm, language: Language): [string, ...string[]] {
  const t = stopMessages[language].alert
  if (stage === 'stray') return [t.mayRestart(device), t.stray]
  if (!stop) return [t.notStopped(device), t.noStop]
  return [
    t.moving(device),
    whyStopped(stop, language),
    stop.error ? t.failure(reword(stop.error, language)) : '',
    stage === 'trying' ? '' : t[stage],
  ]
}

export function adviseOnAlarm({ device, stage }: DeviceAlarm, language: Language): string {
  const t = stopMessages[language].alert
  if (stage === 'stray') return t.endStray
  return stage === 'trying' ? t.trying : stage === 'noStop' ? t.look : t.advice(device)
}
