import type { AgentAction } from '#shared/api/agents'
import type { CommandRefusal } from '#shared/wire/link'
import { attempt, contained } from '../contain'
import type { HostStep } from '../host'
import type { Link } from '../services'
import type { Sessions, TrackedSession } from './sessions'

/** Counted in ticks, so that neither sleep nor a jump of the clock ends a turn. */
const APP_GONE_SECONDS = 60

interface Needs {
  /** `probe` says whether the hub has been heard from since the last probe, and prompts it to speak. */
  link: Pick<Link, 'report'> & { probe(): boolean }
  sessions: Sessions
}

/** DSH takes a step's messages from the inbox before it asks for the step, and a cancel would lose them. */
function restoreInput({ agent, messages, step }: HostStep) {
  messages.toReversed().forEach((message, index) => {
    attempt('restoring input', () =>
      agent.inbox?.prepend(step === 1 && index === 0 ? 'next-turn' : 'next-step', message),
    )
  })
}

/** Pause, resume and stop. DSH has no pause of its own, so a paused agent is held before its next step. */
export function trackHolds({ link, sessions }: Needs) {
  const paused = new Set<TrackedSession>()
  const held = new Map<TrackedSession, () => void>()
  const stopping = new Set<{ root: TrackedSession; confirm(): void }>()
  let watchdog: NodeJS.Timeout | undefined
  let silentSeconds = 0

  const isPaused = (session: TrackedSession) => sessions.lineOf(session).some((member) => paused.has(member))
  const familyOf = (root: TrackedSession) =>
    [...sessions.live.values()].filter((session) => sessions.lineOf(session).includes(root))
  const isRunning = (root: TrackedSession) => familyOf(root).some((session) => session.turn)
  const report = ({ id }: TrackedSession, isHeld: boolean) =>
    link.report({ type: 'hold', at: Date.now(), session: id, paused: isHeld })

  function adjustWatchdog() {
    if (paused.size === 0) {
      clearInterval(watchdog)
      watchdog = undefined
      silentSeconds = 0
    } else watchdog ??= setInterval(checkOnApp, 1000)
    // Nothing else keeps a headless DSH alive while its agent is held.
    if (held.size > 0) watchdog?.ref()
    else watchdog?.unref()
  }

  function resume(root: TrackedSession) {
    for (const session of familyOf(root)) if (paused.delete(session) && !held.has(session)) report(session, false)
    for (const [session, release] of held) if (!isPaused(session)) release()
    adjustWatchdog()
  }

  function cancel(root: TrackedSession, reason: string) {
    // Node's fetch adds a stack to what it is aborted with. DSH then refuses to log that cause, and the turn never ends.
    const cause = Object.freeze({ kind: 'hook', reason } as const)
    for (const { agent } of familyOf(root).reverse())
      attempt('stopping an agent', () => agent?.cancel(cause, { keepInbox: true }))
    resume(root)
  }

  const checkOnApp = contained('watching a pause', () => {
    silentSeconds = link.probe() ? 0 : silentSeconds + 1
    if (silentSeconds < APP_GONE_SECONDS) return
    for (const root of paused) {
      // A call that is still running is left to finish. Its turn ends at the next step.
      if (familyOf(root).some((session) => held.has(session))) cancel(root, 'Paused, and Belfry has been gone for 60 s')
      else if (!isRunning(root)) resume(root)
    }
  })

  sessions.onTurnEnd(() => {
    for (const stop of stopping) if (!isRunning(stop.root) && stopping.delete(stop)) stop.confirm()
  })

  return {
    /** Resolves when the step may go on, or was aborted. */
    hold(session: TrackedSession, step: HostStep): Promise<void> | undefined {
      if (paused.size === 0 || !isPaused(session) || step.signal.aborted) return undefined
      return new Promise((resolve) => {
        function release() {
          step.signal.removeEventListener('abort', onAbort)
          held.delete(session)
          resolve()
          report(session, false)
          adjustWatchdog()
        }
        // Whoever cancels a held turn has dealt with it, and expects the next prompt to run.
        const onAbort = contained('cancelling a pause', () => {
          if (!session.facts.subagent) restoreInput(step)
          paused.delete(session)
          release()
        })
        step.signal.addEventListener('abort', onAbort)
        held.set(session, release)
        if (!paused.has(session)) report(session, true)
        adjustWatchdog()
      })
    },
    /** Resolves when it is done: for a stop, when every turn has ended. */
    async command(action: AgentAction, id: string): Promise<CommandRefusal | undefined> {
      const root = sessions.live.get(id)
      if (!root?.agent) return 'unknownSession'
      if (action === 'pause') {
        if (!paused.has(root) && !held.has(root)) report(root, true)
        paused.add(root)
        silentSeconds = 0
        adjustWatchdog()
      } else if (action === 'resume') {
        if (sessions.lineOf(root).some((member) => member !== root && paused.has(member))) return 'parentPaused'
        resume(root)
      } else {
        cancel(root, 'Stopped from Belfry')
        if (isRunning(root)) await new Promise<void>((confirm) => stopping.add({ root, confirm }))
      }
      return undefined
    },
    endSession: resume,
  }
}
