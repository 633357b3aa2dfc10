import type { HaltResult } from '#shared/api/devices'
import type { MethodName, Params } from '#shared/api/methods'
import type { Whereabouts } from '#shared/api/whereabouts'
import { fullId, labelled } from '#shared/computer-ids'
import { messageOf } from '#shared/errors'
import { valueAt } from '#shared/input/json-path'
import { trayMessages } from '#shared/messages/tray'
import type { Core } from '../app/start-core'

/** What a menu item or a toast's button does, and on which computer. */
export type ApiCall = { [Name in MethodName]: { method: Name; params: Params<Name> } }[MethodName] &
  Pick<Whereabouts, 'computer'>

function say({ context: { desktop, log } }: Core, title: string, body: string, device?: string) {
  desktop
    ?.toast({ title, body, device, urgent: device !== undefined, page: 'sessions' })
    .catch(() => log.write('desktop', `${title} ${body}`))
}

export const sayFailure = (core: Core, error: unknown): void =>
  say(core, trayMessages[core.context.settings.language].actionFailed, messageOf(error))

/** A menu or a toast is gone once it is pressed, so a failure, and what became of a device, come as a toast. */
export async function perform(core: Core, { method, params, computer }: ApiCall): Promise<void> {
  const where = { computer }
  try {
    const since = Date.now()
    let result = await core.callAsUser(method, params, computer)
    const unreached = valueAt(result, ['unreached'])
    if (typeof unreached === 'string') throw new Error(unreached)
    if (method === 'agents.command' && params.action === 'stop')
      result = await core.callAsUser('devices.afterStop', { session: params.session, since }, computer)
    else if (method !== 'devices.halt') return
    const t = trayMessages[core.context.settings.language]
    for (const { id, outcome, text } of result as HaltResult[]) {
      if (outcome === 'stopped') say(core, labelled(text, where), '')
      else say(core, labelled(t.notStopped(id), where), text, fullId(id, computer))
    }
  } catch (error) {
    sayFailure(core, error)
  }
}
