import type { Dispose } from '#shared/signal'
import { atMost } from '../contain'
import type { PluginServices, Step, StepMessage } from '../services'
import { readComputer } from './computer'
import type { ComputerReadings } from './computer'
import { onlyReads } from './only-reads'
import { STEP_WAIT_MS } from './probe'
import type { Session, Sessions } from './sessions'

/** The first step also pays for compiling the masking and for the first look at the files, and all must fit in 150 ms. */
const FIRST_STEP_WAIT_MS = 80
/** A device that has just recovered is not kept waiting for a slow repository. */
const STEP_WAIT_AFTER_WAIT_MS = 25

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
    await atMost(FIRST_STEP_WAIT_MS, 'the first report', probing, linked)
    return push(session, step, computer)
  }

  return [
    observer.beforeStep((step) => {
      const session = sessions.of(step.agent)
      const probing = session.probe.prepare()
      if (!session.briefing.hasFullReport) return pushFirst(session, step, probing)
      const waitMs = session.hasJustWaited ? STEP_WAIT_AFTER_WAIT_MS : STEP_WAIT_MS
      session.hasJustWaited = false
      return probing ? atMost(waitMs, 'the probe', probing).then(() => push(session, step)) : push(session, step)
    }),
    observer.onCall(({ call, event, jobEnded }) => {
      const session = event.session === undefined ? undefined : sessions.live.get(event.session)
      if (session && (jobEnded || !onlyReads(call))) session.probe.markStale()
    }),
    // The person may have done anything between turns.
    observer.onTurnStart((id) => sessions.live.get(id)?.probe.markStale()),
    observer.onCompaction((id) => sessions.live.get(id)?.briefing.forget()),
    observer.onSessionEnd(sessions.end),
  ]
}
