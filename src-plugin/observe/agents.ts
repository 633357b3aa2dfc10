import { callGuarded, createSignal } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { attempt } from '../contain'
import type { HostAgent, HostTool } from '../host'

/**
 * The living agents, and the tools offered to them. Tools are registered for each agent: a name taken at the root
 * stops DSH from booting when another plugin wants it too.
 */
export function trackAgents() {
  const agents = new Map<HostAgent, Map<HostTool, Dispose | undefined>>()
  const offered = new Set<HostTool>()
  const arrived = createSignal<HostAgent>()

  const register = (agent: HostAgent, tool: HostTool) =>
    agents.get(agent)?.set(
      tool,
      attempt('offering a tool', () => agent.ctx.tools.register(tool)),
    )

  function withdraw(tool: HostTool) {
    offered.delete(tool)
    for (const tools of agents.values()) {
      attempt('withdrawing a tool', () => tools.get(tool)?.())
      tools.delete(tool)
    }
  }

  return {
    add(agent: HostAgent) {
      if (agents.has(agent)) return
      agents.set(agent, new Map())
      for (const tool of offered) register(agent, tool)
      arrived.emit(agent)
    },
    remove: (agent: HostAgent) => void agents.delete(agent),
    onAgent(listener: (agent: HostAgent) => void): Dispose {
      for (const agent of agents.keys()) callGuarded('a listener', listener, agent)
      return arrived.on(listener)
    },
    offerTool(tool: HostTool): Dispose {
      if (!offered.has(tool)) for (const agent of agents.keys()) register(agent, tool)
      offered.add(tool)
      return () => withdraw(tool)
    },
    /** An agent's registrations outlive the plugin unless they are taken back. */
    withdrawAll: () => offered.forEach(withdraw),
  }
}
