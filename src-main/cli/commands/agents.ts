import type { SessionStatus, SessionView } from '#shared/api/activity'
import type { AgentAction } from '#shared/api/agents'
import { cliMessages } from '#shared/messages/cli'
import { printable } from '#shared/printable'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { alignColumns, printLines } from '../terminal'

/** A pause holds only from the next step, so a session that is still running may have one to lift. */
const LIKELY_TARGETS: Record<AgentAction, SessionStatus[][]> = {
  pause: [['running', 'waiting']],
  resume: [['paused'], ['running', 'waiting']],
  stop: [['running', 'waiting', 'paused']],
}

function likelyTargets(sessions: SessionView[], action: AgentAction): SessionView[] {
  const tiers = LIKELY_TARGETS[action].map((statuses) =>
    sessions.filter((s) => !s.subagent && statuses.includes(s.status)),
  )
  return tiers.find((tier) => tier.length > 0) ?? []
}

export async function commandAgents(
  context: CliContext,
  action: AgentAction,
  idStart: string | undefined,
  { all }: { all?: boolean },
): Promise<void> {
  const t = cliMessages[context.language]
  const hub = await connectToHub(context)
  const live = (await hub.read('app.status', {})).sessions.filter((s) => s.status !== 'ended' && s.status !== 'lost')
  const targets = idStart ? live.filter((session) => session.id.startsWith(idStart)) : likelyTargets(live, action)
  if (targets.length === 0) throw new CliError(idStart ? t.noSuchSession(idStart) : t.noAgent)
  if (targets.length > 1 && !all) {
    const choices = alignColumns(targets.map((s) => [`  ${s.id}`, t.sessionStates[s.status], s.title ?? s.cwd]))
    throw new CliError([t.chooseSession, ...choices.map(printable)].join('\n'))
  }

  // One DSH that does not answer must not keep the others from being stopped.
  const results = await Promise.allSettled(
    targets.map(async (session) => {
      await hub.call('agents.command', { action, session: session.id })
      printLines([`${t.commanded[action]}: ${session.title ?? session.id}`])
    }),
  )
  const failure = results.find((result) => result.status === 'rejected')
  if (failure) throw failure.reason
}
