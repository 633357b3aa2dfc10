import { contextMessages } from '#shared/messages/context-model'
import type { Subscribe } from '#shared/signal'
import type { HostAgent } from '../host'
import { named } from '../quote'
import type { LiveSettings, Steering, StepMessage } from '../services'
import type { trackHolds } from './holds'
import type { Sessions } from './sessions'
import { toHostMessage } from './steps'
import type { Stops } from './stops'

interface Needs {
  sessions: Sessions
  holds: ReturnType<typeof trackHolds>
  stops: Stops
  whileAttached<T>(subscribe: Subscribe<T>): Subscribe<T>
}

export function createSteering({ sessions, holds, stops, whileAttached }: Needs): Steering {
  const trackedOf = (agent: HostAgent) => sessions.live.get(agent.session.id)
  return {
    rootOf(agent) {
      const session = trackedOf(agent)
      return (session && sessions.lineOf(session).at(-1)?.agent) ?? agent
    },
    mayWake(agent) {
      const session = trackedOf(agent)
      return !!session && !sessions.isRunning(session) && !holds.isPaused(session) && !stops.holds(session)
    },
    wake: (agent, message) => agent.followup?.(toHostMessage(agent.session, message)),
    onTurnEnd: whileAttached((listener) =>
      sessions.onTurnEnd(({ session: { agent }, ending }) => agent && listener({ agent, ending })),
    ),
    onStop: whileAttached((listener) => stops.onBegin(({ agent }) => agent && listener(agent))),
    onResume: whileAttached(holds.onResume),
  }
}

/** Without it the model would wait to hear that they have ended. */
export function killedJobsNotice(ids: string[], settings: LiveSettings['current']): StepMessage | undefined {
  if (ids.length === 0 || settings.watchOnly) return undefined
  const t = contextMessages[settings.language]
  return { form: 'notice', text: `[Belfry] ${t.jobsKilled(t.list(ids.map((id) => named(id))))}` }
}
