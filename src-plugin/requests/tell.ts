import { randomUUID } from 'node:crypto'
import type { TellResult } from '#shared/wire/requests'
import type { HostContext, HostMessage } from '../host'
import { isSubagentSession } from '../observe/sessions'

/** Gives an agent a message from the person, as if it were typed in DSH. */
export function tell(host: HostContext, session: string, text: string): TellResult {
  const agent = host
    .get('agents')
    ?.list()
    .find(({ id }) => id === session)
  if (!agent) return 'unknownSession'
  if (isSubagentSession(agent.session)) return 'subagent'
  if (!agent.steer || !agent.followup) return 'refused'
  const message: HostMessage = {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text }],
    source: { kind: 'user' },
  }
  if (agent.status === 'running') {
    agent.steer(message)
    return 'nextStep'
  }
  if (host.get('headlessStartup')) return 'exiting'
  agent.followup(message)
  return 'newTurn'
}
