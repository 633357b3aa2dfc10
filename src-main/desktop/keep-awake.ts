import { powerMonitor, powerSaveBlocker } from 'electron'
import { MINUTE } from '#shared/time'
import type { Core } from '../app/start-core'
import { whenToStayAwake } from './awake-policy'

const POWER_CHECK_MS = MINUTE / 2

/** Electron knows the source of power only on Windows and macOS. */
const isOnBattery = async () =>
  process.platform === 'linux'
    ? (await (await import('../setup/night/power')).readPower()) === 'battery'
    : powerMonitor.isOnBatteryPower()

/** Holds off sleep while an agent works or a device is owed a stop. The screen may still turn off and lock. */
export function keepAwakeForAgents({ context, services, onChanges }: Core): void {
  let when: ReturnType<typeof whenToStayAwake> = 'never'
  let blocker: number | undefined
  let powerCheck: NodeJS.Timeout | undefined

  async function apply() {
    const mayHold = when !== 'onMains' || !(await isOnBattery())
    if (when === 'always' || (when === 'onMains' && mayHold))
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  }

  function review() {
    const before = when
    when = whenToStayAwake(
      context.settings.current.desktop.keepAwake,
      services.activity.sessions(),
      services.devices.list(),
    )
    if (when === before) return
    clearInterval(powerCheck)
    if (when === 'onMains') powerCheck = setInterval(apply, POWER_CHECK_MS).unref()
    void apply()
  }

  onChanges(review)
  review()
}
