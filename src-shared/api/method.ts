import type * as z from 'zod/mini'
import type { Language } from '../messages/define'

/** `link`: anyone with the token on disk, so the agent too. `user`: the dashboard, or a proof of being the user. */
export type Access = 'link' | 'user'

export interface Method<Params extends z.ZodMiniType = z.ZodMiniType, Result = unknown> {
  access: Access
  params: Params
  /** Carries the type only. */
  result?: Result
}

/** `method<Result>()('user', schema)`: two calls, so that the result is named and the parameters are inferred. */
export const method =
  <Result = void>() =>
  <Params extends z.ZodMiniType>(access: Access, params: Params): Method<Params, Result> => ({ access, params })

export type ResultOf<M> = M extends Method<z.ZodMiniType, infer Result> ? Result : never

export interface Caller {
  access: Access
  /** The one to answer in: the chosen language, or with "system" that of the caller's browser. */
  language: Language
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal
}

/** A handler refuses by throwing an `Error` whose message is fit to show. */
export type Handlers<Api extends Record<string, Method>> = {
  [Name in keyof Api]: (
    params: z.output<Api[Name]['params']>,
    caller: Caller,
  ) => ResultOf<Api[Name]> | Promise<ResultOf<Api[Name]>>
}
