import { powerSaveBlocker } from 'electron'
import { isUnderWay } from '#shared/session-state'
import type { Core } from '../app/start-core'

/** Holds off sleep while the setting is on and an agent runs. The screen may still turn off and lock. */
export function keepAwakeForAgents({ context, services, onChanges }: Core): void {
  let blocker: number | undefined
  onChanges(() => {
    const wanted =
      context.settings.current.desktop.keepAwake &&
      services.activity.sessions().some(({ status }) => isUnderWay(status))
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  })
}
