import { randomUUID } from 'node:crypto'
import { reportCaught } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import type { HostMessage, HostSession, HostStep, StepDecision } from '../host'
import type { Observer, StepMessage } from '../services'
import { isFromPerson } from './inbox'

const PLUGIN = 'belfry'
const MAX_SUMMARY_CHARS = 120
/** From this session format on, `kind: 'plugin'` is refused. Before it, any other kind makes the session unloadable. */
const NAMED_KINDS_SINCE = 4

type Producer = Parameters<Observer['beforeStep']>[0]

export function toHostMessage(session: HostSession, { form, text, summary = text }: StepMessage): HostMessage {
  const origin =
    session.header.version >= NAMED_KINDS_SINCE ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN }
  const shape =
    form === 'snapshot' ? { sections: [{ name: PLUGIN, text }] } : { summary: summary.slice(0, MAX_SUMMARY_CHARS) }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { ...origin, form, ...shape } }
}

/** Collects what the plugin's parts want to tell the model before a step. */
export function createStepMessages() {
  const producers = new Set<Producer>()
  return {
    add(produce: Producer): Dispose {
      producers.add(produce)
      return () => void producers.delete(produce)
    },
    async extend({ agent, turn, step, signal, messages }: HostStep, decision: StepDecision): Promise<StepDecision> {
      // Adding to an empty first step would cause a model request that DSH was not going to make.
      if (decision?.kind !== 'enter' || signal.aborted || (step === 1 && !decision.messages?.length)) return decision
      let extended = decision
      const prompted = messages.some((message) => isFromPerson(agent, message))
      for (const produce of producers) {
        try {
          const message = await produce({ agent, turn, step, signal, prompted })
          if (message)
            extended = { ...extended, messages: [...extended.messages, toHostMessage(agent.session, message)] }
        } catch (error) {
          reportCaught('a message for the model', error)
        }
      }
      return extended
    },
  }
}
