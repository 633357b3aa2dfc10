import type { Caller, Handlers } from '#shared/api/method'
import { api } from '#shared/api/methods'
import type { Api, MethodName } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import { parseTyped } from '#shared/input/parse-typed'
import { formatIssue } from '#shared/input/problem'
import type { CoreContext } from '../kernel/context'
import { explainFailure } from '../kernel/writable-home'
import { Refusal } from './refusal'

export type Dispatch = (method: string, params: unknown, caller: Caller) => Promise<unknown>

/** The one door to every method, whichever way the call came: it checks access and parameters. */
export function createDispatch(handlers: Handlers<Api>, { settings, paths }: CoreContext): Dispatch {
  return async (name, params, caller) => {
    if (!Object.hasOwn(api, name)) throw new Refusal(404, 'There is no such method')
    const method = api[name as MethodName]
    if (method.access === 'user' && caller.access !== 'user') throw new Refusal(403, 'The link token cannot do this')
    const parsed = parseTyped(method.params, params ?? {}, settings.language)
    if (!parsed.ok) throw new Refusal(400, parsed.issues.map(formatIssue).join('\n'))
    try {
      return await handlers[name as MethodName](parsed.value as never, caller)
    } catch (error) {
      const explained = explainFailure(error, paths.home, settings.language)
      throw explained === messageOf(error) ? error : new Error(explained, { cause: error })
    }
  }
}
