import { caughtIn } from '../contain'
import type { HostCall } from '../host'
import { askedAbout } from '../requests/approvals'
import type { PluginServices } from '../services'

/** `unanswered`: a run with nobody to ask waited for an answer through Belfry, and none came. */
export type Answer = 'approved' | 'rejected' | 'unanswered' | 'nobody'

/**
 * Puts a call to the person through DSH. A hook's `ask` would do that too, but it fails the call where there is nobody
 * to answer, and cannot say why.
 */
export async function askPerson(
  services: PluginServices,
  call: HostCall,
  reason: string,
  grants?: string,
): Promise<Answer> {
  const { host, observer, settings } = services
  const { agent, callId, signal } = call
  const approval = host.get('approval')
  // In these sessions DSH answers `rejected` itself, which looks the same as a person's no.
  if (!agent || !approval || observer.isSubagent(agent) || approval.effectivePolicy?.(agent.session) === 'never') {
    return 'nobody'
  }
  const request = { agent, callId, signal, toolName: call.name, reason }
  askedAbout.set(request, { call, grants })
  const waits = settings.current.waitForAnswerMinutes > 0
  const outcome = await approval.request(request).catch(caughtIn('asking a person'))
  if (outcome === undefined || outcome === 'unavailable') return waits ? 'unanswered' : 'nobody'
  return outcome === 'allowed-once' ? 'approved' : 'rejected'
}
