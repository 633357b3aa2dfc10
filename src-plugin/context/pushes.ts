import type { Dispose } from '#shared/signal'
import { atMost } from '../contain'
import type { PluginServices, Step, StepMessage } from '../services'
import { readComputer } from './computer'
import type { ComputerReadings } from './computer'
import { STEP_WAIT_MS } from './probe'
import type { Session, Sessions } from './sessions'

/** A device that has just recovered is not kept waiting for a slow repository. */
const STEP_WAIT_AFTER_WAIT_MS = 25

/** Any other tool, an MCP server's included, may have changed the workspace. */
const READING_TOOLS = new Set([
  'read',
  'read_image',
  'glob',
  'grep',
  'skill',
  'todo_write',
  'web_search',
  'web_fetch',
  'runtime_env',
  'status_check',
])

/** Tells each session, before a step, what it does not know yet. */
export function startPushes({ link, observer }: PluginServices, sessions: Sessions): Dispose[] {
  function push(session: Session, { agent, signal }: Step, computer?: ComputerReadings): StepMessage | undefined {
    // A step that is not taken would lose the message.
    if (signal.aborted || sessions.live.get(agent.session.id) !== session) return undefined
    const text = session.briefing.push(sessions.situationOf(session, computer))
    return text === undefined ? undefined : { form: 'snapshot', text }
  }

  async function pushFirst(session: Session, step: Step, probing: unknown) {
    let computer: ComputerReadings | undefined
    const linked = link.settled().then(async () => {
      if (link.state === 'closed' && !observer.isSubagent(step.agent)) computer = await readComputer(false)
    })
    await atMost(STEP_WAIT_MS, 'the first report', probing, linked)
    return push(session, step, computer)
  }

  const markStale = (id: string) => sessions.live.get(id)?.probe.markStale()

  return [
    observer.beforeStep((step) => {
      const session = sessions.of(step.agent)
      const probing = session.probe.prepare()
      if (!session.briefing.hasFullReport) return pushFirst(session, step, probing)
      const waitMs = session.hasJustWaited ? STEP_WAIT_AFTER_WAIT_MS : STEP_WAIT_MS
      session.hasJustWaited = false
      return probing ? atMost(waitMs, 'the probe', probing).then(() => push(session, step)) : push(session, step)
    }),
    observer.onCall(({ event: { session, tool } }) => {
      if (session !== undefined && !READING_TOOLS.has(tool)) markStale(session)
    }),
    // The person may have done anything between turns.
    observer.onTurnStart(markStale),
    observer.onCompaction((id) => sessions.live.get(id)?.briefing.forget()),
    observer.onSessionEnd(sessions.end),
  ]
}
