import type { Caller, Handlers } from '#shared/api/method'
import { api } from '#shared/api/methods'
import type { Api, MethodName } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import { parseTyped } from '#shared/input/parse-typed'
import { formatIssue } from '#shared/input/problem'
import { languageOfLocale } from '#shared/messages/define'
import { reword } from '#shared/wording/reword'
import type { CoreContext } from '../kernel/context'
import { explainFailure } from '../kernel/writable-home'
import { Refusal } from './refusal'

/** `locale` is that of the caller's browser. */
export type Dispatch = (
  method: string,
  params: unknown,
  caller: Omit<Caller, 'language'> & { locale?: string },
) => Promise<unknown>

/** The one door to every method, whichever way the call came: it checks access and parameters. */
export function createDispatch(handlers: Handlers<Api>, { settings, paths }: CoreContext): Dispatch {
  return async (name, params, { locale, ...caller }) => {
    const language = locale && settings.current.language === 'system' ? languageOfLocale(locale) : settings.language
    if (!Object.hasOwn(api, name)) throw new Refusal(404, 'There is no such method')
    const method = api[name as MethodName]
    if (method.access === 'user' && caller.access !== 'user') throw new Refusal(403, 'The link token cannot do this')
    const parsed = parseTyped(method.params, params ?? {}, language)
    if (!parsed.ok) throw new Refusal(400, parsed.issues.map(formatIssue).join('\n'))
    try {
      return await handlers[name as MethodName](parsed.value as never, { ...caller, language })
    } catch (error) {
      const explained = reword(explainFailure(error, paths.home, language), language)
      if (explained === messageOf(error)) throw error
      throw error instanceof Refusal ? new Refusal(error.status, explained) : new Error(explained, { cause: error })
    }
  }
}
