import type { HostAgent } from '../../host'

export interface Refusal {
  at: number
  /** The checks that the interlock needs. */
  needs: string[]
  /** The interlock was open at the session's latest step, so the model knew that when it ended its turn. */
  seenOpen?: boolean
}

/** What interlocks have refused a session, or its subagents, since a person last prompted it. */
export interface Refusals {
  /** By the interlock's id, oldest first. One is forgotten when it lets a call through. */
  standing: Map<string, Refusal>
  wakes: number
  /** The wakes since an interlock last let a call through. */
  futileWakes: number
  /** The checks that the app was last told it will be woken for. */
  reported?: string
}

/** By the agent that a person started. It is kept by the module, which outlasts a reload of the plugin. */
export const refusalsOf = new WeakMap<HostAgent, Refusals>()

export const lastRefusalOf = (root: HostAgent): Refusal | undefined =>
  [...(refusalsOf.get(root)?.standing.values() ?? [])].at(-1)
