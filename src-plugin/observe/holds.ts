import type { AgentAction } from '#shared/api/agents'
import type { PauseCause } from '#shared/budgets'
import { createSignal } from '#shared/signal'
import type { CommandRefusal } from '#shared/wire/link'
import { contained } from '../contain'
import type { HostStep } from '../host'
import type { Link } from '../services'
import { restoreInput } from './inbox'
import type { Sessions, TrackedSession } from './sessions'
import type { Stops } from './stops'

/** Counted in ticks, so that neither sleep nor a jump of the clock ends a turn. */
const APP_GONE_SECONDS = 60

/** A pause takes the place of one that is no firmer, so that nothing but a person lifts a person's. */
const firmness = (cause: PauseCause | undefined) => (cause === 'person' ? 2 : Number(cause === 'stuck'))

interface Needs {
  /** `probe` says whether the hub has been heard from since the last probe, and prompts it to speak. */
  link: Pick<Link, 'report'> & { probe(): boolean }
  sessions: Sessions
  stops: Stops
  /** It does nothing but wait for its subagents. */
  isDelegating(session: TrackedSession): boolean
  /** One of its calls or jobs is driving a device. */
  isDriving(session: TrackedSession): boolean
}

/** Pause, resume and stop. DSH has no pause of its own, so a paused agent is held before its next step. */
export function trackHolds({ link, sessions, stops, isDelegating, isDriving }: Needs) {
  const { familyOf, isRunning } = sessions
  const paused = new Map<TrackedSession, PauseCause>()
  /** Those of them that still have something at work. */
  const pending = new Set<TrackedSession>()
  const held = new Map<TrackedSession, () => void>()
  const resumed = createSignal()
  let watchdog: NodeJS.Timeout | undefined
  let silentSeconds = 0

  const isPaused = (session: TrackedSession) =>
    paused.size > 0 && sessions.lineOf(session).some((member) => paused.has(member))
  const isAtWork = (root: TrackedSession) =>
    familyOf(root).some((session) => session.turn && !held.has(session) && !isDelegating(session))

  function report(session: TrackedSession, isHeld: boolean) {
    if (!isHeld) pending.delete(session)
    const state = {
      paused: isHeld,
      pending: pending.has(session) || undefined,
      by: isHeld ? paused.get(session) : undefined,
    }
    link.report({ type: 'hold', at: Date.now(), session: session.id, ...state })
  }

  function reportBegun() {
    for (const root of pending) if (!isAtWork(root) && pending.delete(root)) report(root, true)
  }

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

  function pause(root: TrackedSession, by: PauseCause) {
    const before = paused.get(root)
    if (!before && isAtWork(root)) pending.add(root)
    if (by !== before && firmness(by) >= firmness(before)) {
      paused.set(root, by)
      report(root, true)
    }
    silentSeconds = 0
    adjustWatchdog()
  }

  function resume(root: TrackedSession) {
    for (const session of familyOf(root)) if (paused.delete(session) && !held.has(session)) report(session, false)
    for (const [session, release] of held) if (!isPaused(session)) release()
    adjustWatchdog()
    resumed.emit()
  }

  const checkOnApp = contained('watching a pause', () => {
    reportBegun()
    silentSeconds = link.probe() ? 0 : silentSeconds + 1
    if (silentSeconds < APP_GONE_SECONDS) return
    for (const root of paused.keys()) {
      // A call that is still running is left to finish. Its turn ends at the next step.
      if (isRunning(root) && !familyOf(root).some((session) => held.has(session))) continue
      // With the app gone, no stop could follow the kill.
      if (familyOf(root).some(isDriving)) continue
      stops.cancel(root, 'Paused, and Belfry has been gone for 60 s')
    }
  })

  sessions.onTurnEnd(reportBegun)
  stops.onBegin(resume)

  return {
    isPaused,
    onResume: resumed.on,
    /** Resolves when the step may go on, or was aborted. */
    hold(session: TrackedSession, step: HostStep): Promise<void> | undefined {
      if (!isPaused(session) || step.signal.aborted) return undefined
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
          restoreInput(step)
          paused.delete(session)
          release()
        })
        step.signal.addEventListener('abort', onAbort)
        held.set(session, release)
        if (!paused.has(session)) report(session, true)
        reportBegun()
        adjustWatchdog()
      })
    },
    /** Resolves when it is done: for a stop, when every turn and job has ended. */
    async command(action: AgentAction, id: string, by: PauseCause = 'person'): Promise<CommandRefusal | undefined> {
      const root = sessions.live.get(id)
      if (!root?.agent) return 'unknownSession'
      if (action === 'pause') pause(root, by)
      else if (action === 'stop') await stops.stop(root)
      else if (by !== 'person' && paused.get(root) !== by) return undefined
      else if (sessions.lineOf(root).some((member) => member !== root && paused.has(member))) return 'parentPaused'
      else resume(root)
      return undefined
    },
    endSession(session: TrackedSession) {
      resume(session)
      stops.forget(session)
    },
  }
}
