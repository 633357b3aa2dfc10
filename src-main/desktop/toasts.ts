import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Notification } from 'electron'
import type { Tray } from 'electron'
import type { Topic } from '#shared/api/methods'
import type { Core } from '../app/start-core'
import type { Toast } from '../kernel/context'
import { perform } from './api-call'
import { iconPath } from './app-identity'
import { escapeMarkup } from './markup'
import { mattersOf } from './matters'
import { presence } from './presence'
import { createToastBoard } from './toast-board'
import type { ToastSystem } from './toast-board'
import { toastAbilities } from './toast-fit'
import { openMatters, planToast } from './toast-plan'
import type { ToastPlan } from './toast-plan'

const SHOW_DEADLINE_MS = 10_000
const JUST_USED_SECONDS = 3
const MATTER_TOPICS: Topic[] = ['alerts', 'requests', 'devices', 'computers']

/** An unsigned app may not post notifications on macOS, but AppleScript may. The text goes in as arguments. */
async function showWithAppleScript({ title, body }: ToastPlan) {
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run']
  const args = [...script.flatMap((line) => ['-e', line]), '--', title, body]
  await promisify(execFile)('/usr/bin/osascript', args, { timeout: SHOW_DEADLINE_MS })
}

/** A tray balloon needs no registered app id. */
function showBalloon(tray: Tray, { title, body, urgent }: ToastPlan, onClick: () => void) {
  tray.removeAllListeners('balloon-click').once('balloon-click', () => onClick())
  tray.displayBalloon({ title, content: body || title, iconType: urgent ? 'error' : 'info' })
}

function showOn(tray: Tray): ToastSystem['show'] {
  let balloon: ToastPlan | undefined
  return (plan, onPress) => {
    const { title, body, urgent, buttons } = plan
    let notification: Notification | undefined
    const native = new Promise<void>((resolve, reject) => {
      if (!Notification.isSupported()) throw new Error('This desktop has no notification service')
      notification = new Notification({
        title,
        // Linux notification daemons read the body as markup.
        body: process.platform === 'linux' ? escapeMarkup(body) : body,
        icon: process.platform === 'darwin' ? undefined : iconPath('app'),
        urgency: urgent ? 'critical' : 'normal',
        actions: buttons.map(({ label }) => ({ type: 'button', text: label })),
      })
      setTimeout(reject, SHOW_DEADLINE_MS, new Error('The notification service did not answer')).unref()
      notification.on('click', () => onPress())
      // Electron 33 gives the index only as the second argument.
      notification.on('action', (event, index) => onPress(buttons[event.actionIndex ?? index]))
      notification.on('show', () => resolve())
      notification.on('failed', (_event, reason) => reject(new Error(reason || 'The notification was refused')))
      notification.show()
    })
    return {
      shown: native.catch((error: unknown) => {
        if (process.platform === 'darwin') return showWithAppleScript(plan)
        if (process.platform !== 'win32') throw error
        return showBalloon(tray, (balloon = plan), onPress)
      }),
      withdraw: () => (balloon === plan ? tray.removeBalloon() : notification?.close()),
    }
  }
}

/** Returns what shows a toast. It may be called while the core is still starting. */
export function createToaster(tray: Tray, started: () => Promise<Core>): (toast: Toast) => Promise<void> {
  const abilities = toastAbilities(process.platform, process.versions.electron)
  let board: ReturnType<typeof createToastBoard> | undefined

  function setUp(core: Core) {
    const created = createToastBoard({
      show: showOn(tray),
      isPersonHere: () => !presence.isLocked() && presence.idleSeconds() <= JUST_USED_SECONDS,
      perform: (call) => void perform(core, call),
      now: () => performance.now(),
    })
    core.onChanges((topics) => {
      if (topics.some((topic) => MATTER_TOPICS.includes(topic))) created.keepOnly(() => openMatters(mattersOf(core)))
    })
    return created
  }

  return async (toast) => {
    const core = await Promise.resolve().then(started)
    board ??= setUp(core)
    await board.show(planToast(toast, mattersOf(core), abilities, core.context.settings.language))
  }
}
