import { caughtIn } from '../contain'
import type { HostCall } from '../host'
import type { PluginServices } from '../services'

export type Answer = 'approved' | 'rejected' | 'nobody'

/**
 * Puts a call to the person through DSH. A hook's `ask` would do that too, but it fails the call where there is nobody
 * to answer, and cannot say why.
 */
export async function askPerson({ host, observer }: PluginServices, call: HostCall, reason: string): Promise<Answer> {
  const { agent, callId, signal } = call
  const approval = host.get('approval')
  // In these sessions DSH answers `rejected` itself, which looks the same as a person's no.
  if (!agent || !approval || observer.isSubagent(agent) || approval.effectivePolicy?.(agent.session) === 'never') {
    return 'nobody'
  }
  const outcome = await approval
    .request({ agent, callId, signal, toolName: call.name, reason })
    .catch(caughtIn('asking a person'))
  if (outcome === undefined || outcome === 'unavailable') return 'nobody'
  return outcome === 'allowed-once' ? 'approved' : 'rejected'
}
