import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Notification } from 'electron'
import type { Tray } from 'electron'
import type { Page } from '#shared/api/app'
import type { Toast } from '../kernel/context'
import { iconPath } from './app-identity'
import { escapeMarkup } from './markup'

const SHOW_DEADLINE_MS = 10_000
const MAX_CLICKABLE = 50

/** An unsigned app may not post notifications on macOS, but AppleScript may. The text goes in as arguments. */
async function showWithAppleScript({ title, body }: Toast) {
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run']
  const args = [...script.flatMap((line) => ['-e', line]), '--', title, body]
  await promisify(execFile)('/usr/bin/osascript', args, { timeout: SHOW_DEADLINE_MS })
}

export function createToaster(tray: Tray, openPage: (page: Page) => void): (toast: Toast) => Promise<void> {
  // A notification that has been garbage-collected no longer reports clicks.
  const clickable: Notification[] = []

  function showNative({ title, body, urgent, page }: Toast): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!Notification.isSupported()) throw new Error('This desktop has no notification service')
      const notification = new Notification({
        title,
        // Linux notification daemons read the body as markup.
        body: process.platform === 'linux' ? escapeMarkup(body) : body,
        icon: process.platform === 'darwin' ? undefined : iconPath('app'),
        urgency: urgent ? 'critical' : 'normal',
      })
      if (clickable.push(notification) > MAX_CLICKABLE) clickable.shift()
      setTimeout(reject, SHOW_DEADLINE_MS, new Error('The notification service did not answer')).unref()
      notification.on('click', () => openPage(page))
      notification.on('show', () => resolve())
      notification.on('failed', (_event, reason) => reject(new Error(reason || 'The notification was refused')))
      notification.show()
    })
  }

  /** A tray balloon needs no registered app id. */
  function showBalloon({ title, body, urgent, page }: Toast) {
    tray.removeAllListeners('balloon-click').once('balloon-click', () => openPage(page))
    tray.displayBalloon({ title, content: body || title, iconType: urgent ? 'error' : 'info' })
  }

  return (toast) =>
    showNative(toast).catch((error: unknown) => {
      if (process.platform === 'darwin') return showWithAppleScript(toast)
      if (process.platform === 'win32') return showBalloon(toast)
      throw error
    })
}
