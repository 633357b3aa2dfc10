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

interface Asking extends Omit<Caller, 'language'>, Partial<Pick<Caller, 'language'>> {
  /** That of the caller's browser or terminal. */
  locale?: string
  /** The other computer that is to answer. */
  computer?: string | null
}

export type Dispatch = (method: string, params: unknown, caller: Asking) => Promise<unknown>
export type Forward = (computer: string, method: MethodName, params: unknown, caller: Caller) => Promise<unknown>

/** The one door to every method, whichever way the call came: it checks access and parameters. */
export function createDispatch(handlers: Handlers<Api>, { settings, paths }: CoreContext, forward?: Forward): Dispatch {
  return async (name, params, { locale, computer, ...caller }) => {
    const followsCaller = locale && settings.current.language === 'system'
    const language = caller.language ?? (followsCaller ? languageOfLocale(locale) : settings.language)
    if (!Object.hasOwn(api, name)) throw new Refusal(404, 'There is no such method')
    const method = api[name as MethodName]
    // Another computer takes every call as the user's.
    const needsUser = method.access === 'user' || computer != null
    if (needsUser && caller.access !== 'user') throw new Refusal(403, 'The link token cannot do this')
    const parsed = parseTyped(method.params, params ?? {}, language)
    if (!parsed.ok) throw new Refusal(400, parsed.issues.map(formatIssue).join('\n'))
    if (computer != null) {
      if (!forward) throw new Refusal(400, 'This hub passes no call on')
      return forward(computer, name as MethodName, params, { ...caller, language })
    }
    try {
      return await handlers[name as MethodName](parsed.value as never, { ...caller, language })
    } catch (error) {
      const explained = reword(explainFailure(error, paths.home, language), language)
      if (explained === messageOf(error)) throw error
      throw error instanceof Refusal ? new Refusal(error.status, explained) : new Error(explained, { cause: error })
    }
  }
}
