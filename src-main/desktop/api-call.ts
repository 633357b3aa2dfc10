import type { HaltResult } from '#shared/api/devices'
import type { MethodName, Params } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import { trayMessages } from '#shared/messages/tray'
import type { Core } from '../app/start-core'

/** What a menu item or a toast's button does. */
export type ApiCall = { [Name in MethodName]: { method: Name; params: Params<Name> } }[MethodName]

function say({ context: { desktop, log } }: Core, title: string, body: string, device?: string) {
  desktop
    ?.toast({ title, body, device, urgent: device !== undefined, page: 'sessions' })
    .catch(() => log.write('desktop', `${title} ${body}`))
}

export const sayFailure = (core: Core, error: unknown): void =>
  say(core, trayMessages[core.context.settings.language].actionFailed, messageOf(error))

/** A menu or a toast is gone once it is pressed, so a failure, and what became of a device, come as a toast. */
export async function perform(core: Core, { method, params }: ApiCall): Promise<void> {
  try {
    const since = Date.now()
    let result = await core.callAsUser(method, params)
    if (method === 'agents.command' && params.action === 'stop')
      result = await core.callAsUser('devices.afterStop', { session: params.session, since })
    else if (method !== 'devices.halt') return
    const t = trayMessages[core.context.settings.language]
    for (const { id, outcome, text } of result as HaltResult[]) {
      if (outcome === 'stopped') say(core, text, '')
      else say(core, t.notStopped(id), text, id)
    }
  } catch (error) {
    sayFailure(core, error)
  }
}
