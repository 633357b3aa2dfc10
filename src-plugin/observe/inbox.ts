import { attempt } from '../contain'
import type { HostAgent, HostMessage, HostStep } from '../host'
import { isSubagentSession } from './sessions'

export const pendingOf = ({ inbox }: HostAgent): HostMessage[] => [
  ...(inbox?.nextStep ?? []),
  ...(inbox?.nextTurn ?? []),
]

/** A subagent's task is marked as the user's too, but comes with no request from DSH's page. */
export const isFromPerson = (agent: HostAgent, { source }: HostMessage): boolean =>
  source?.kind === 'user' && (source.rpcId !== undefined || !isSubagentSession(agent.session))

/** A person's message is waiting for the agent's next step. */
export const isSteered = (agent: HostAgent): boolean =>
  agent.inbox?.nextStep?.some((message) => isFromPerson(agent, message)) ?? false

/**
 * DSH takes a step's messages from the inbox before it asks for the step, so a step that is not taken would lose them.
 * A person's prompt keeps a turn of its own, and DSH's notices go along with the next one.
 */
export function restoreInput({ agent, messages, step }: HostStep): void {
  if (isSubagentSession(agent.session)) return
  const pending = new Set(pendingOf(agent).map(({ id }) => id))
  messages.toReversed().forEach((message, index) => {
    // DSH makes each round of a goal anew, and refuses a whole step that holds an old one.
    if (pending.has(message.id) || message.source?.kind === 'goal') return
    const isPrompt = step === 1 && index === 0 && isFromPerson(agent, message)
    attempt('restoring input', () => agent.inbox?.prepend(isPrompt ? 'next-turn' : 'next-step', message))
  })
}
