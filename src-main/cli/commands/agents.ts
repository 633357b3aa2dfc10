import type { SessionView } from '#shared/api/activity'
import type { AgentAction } from '#shared/api/agents'
import { labelled } from '#shared/computer-ids'
import { cliMessages } from '#shared/messages/cli'
import { computerMessages } from '#shared/messages/computers'
import { stopMessages } from '#shared/messages/stops'
import { isActive, isBusy, isPaused } from '#shared/session-state'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { sessionChoices, sessionsNamed, shownId } from '../computer-lines'
import { printHaltResults } from '../halt-results'
import { printError, printLines } from '../terminal'

/** One that is in a turn is meant rather than one that has only a job, unless all are. */
function likelyTargets(sessions: SessionView[], action: AgentAction, all = false): SessionView[] {
  const active = sessions.filter((session) => !session.subagent && isActive(session))
  const paused = active.filter(({ status }) => isPaused(status))
  if (action === 'resume' && paused.length > 0) return paused
  const candidates = action === 'pause' ? active.filter((session) => !paused.includes(session)) : active
  const busy = candidates.filter(({ status }) => isBusy(status))
  return all || busy.length === 0 ? candidates : busy
}

export async function commandAgents(
  context: CliContext,
  action: AgentAction,
  part: string | undefined,
  { all }: { all?: boolean },
): Promise<void> {
  const t = cliMessages[context.language]
  const hub = await connectToHub(context)
  const status = await hub.read('app.status', {})
  const live = status.sessions.filter((s) => s.status !== 'ended' && s.status !== 'lost')
  const targets = part ? sessionsNamed(live, part) : likelyTargets(live, action, all)
  // Any of a lost computer's agents may be running.
  const unreached =
    all && !part ? (status.computers?.filter(({ state }) => state === 'lost' || state === 'connecting') ?? []) : []
  for (const { id } of unreached) printError(computerMessages[context.language].notSent(id))
  if (unreached.length > 0) process.exitCode = 1
  if (targets.length === 0 && action === 'stop') {
    const used = status.devices?.filter(({ state, hasStop }) => hasStop && state !== 'idle') ?? []
    for (const device of used) printError(stopMessages[context.language].useHalt(shownId(device)))
  }
  if (targets.length === 0) throw new CliError(part ? t.noSuchSession(part) : t.noAgent)
  if (targets.length > 1 && !all)
    throw new CliError([t.chooseSession, ...sessionChoices(targets, context.language)].join('\n'))

  // One DSH that does not answer must not keep the others from being stopped.
  const results = await Promise.allSettled(
    targets.map(async (session) => {
      const since = Date.now()
      try {
        await hub.call('agents.command', { action, session: session.id }, session.computer)
        printLines([`${t.commanded[action]}: ${labelled(session.title ?? session.id, session)}`])
      } finally {
        // A device is stopped even when DSH does not answer.
        const ask: typeof hub.call = session.computer ? hub.call : hub.read
        if (action === 'stop' && status.devices)
          printHaltResults(await ask('devices.afterStop', { session: session.id, since }, session.computer))
      }
    }),
  )
  const failure = results.find((result) => result.status === 'rejected')
  if (failure) throw failure.reason
}
