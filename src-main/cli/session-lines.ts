import type { SessionView } from '#shared/api/activity'
import { formatSpan } from '#shared/format'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { progressMessages } from '#shared/messages/progress'
import { describeState } from '#shared/messages/session-state'
import { callLabel, delegateLabel, endingCause, endingLabel, gistOf, todoLine } from '#shared/progress-text'
import { isActive } from '#shared/session-state'
import { shownId } from './computer-lines'
import { alignColumns } from './terminal'

const MESSAGE_CHARS = 240

function stateOf(session: SessionView, language: Language): string {
  const { status, ending, endingFacts, yourTurn } = session
  const hasEnded = ending && status !== 'lost' && !isActive(session)
  const state = describeState(session, language) ?? (hasEnded && endingLabel(ending, endingFacts, language))
  const words = state || cliMessages[language].sessionStates[status]
  return yourTurn ? `${words} · ${progressMessages[language].yourTurn}` : words
}

function detailsOf(session: SessionView, language: Language, now: number): string[] {
  const m = progressMessages[language]
  const { delegate, inFlight, context, changes, lastMessage, endingFacts } = session
  const timed = (text: string, since?: number) => (since ? `${text} · ${formatSpan(now - since, language)}` : text)
  const todos = todoLine(session)
  const call = inFlight.find(({ job }) => !job)
  const amount =
    context && (context.window ? `${Math.round((100 * context.used) / context.window)}%` : `${context.used}`)
  const figures = [
    amount && m.contextShort(amount),
    context?.compactions && m.compactions(context.compactions),
    changes?.files && `${m.files(changes.files)} +${changes.added} −${changes.removed}`,
    changes?.commits && m.commits(changes.commits),
  ]
  return [
    todos && timed(todos.text, todos.since),
    call && !todos?.text.endsWith(callLabel(call)) && timed(callLabel(call), call.startedAt),
    delegate && timed(delegateLabel(delegate, language), delegate.call?.startedAt),
    session.stuckOn && m.labelled(m.stuckOn, session.stuckOn),
    endingCause(endingFacts, language),
    figures.filter(Boolean).join(' · '),
    lastMessage && m.labelled(m.lastMessage, gistOf(lastMessage, MESSAGE_CHARS)),
  ].filter((line): line is string => Boolean(line))
}

/** A row for each session, with how its work is going beneath it. */
export function sessionLines(sessions: SessionView[], language: Language, now = Date.now()): string[] {
  const rows = alignColumns(sessions.map((one) => [shownId(one), stateOf(one, language), one.cwd, one.title ?? '']))
  return sessions.flatMap((session, index) => [
    rows[index]!,
    ...detailsOf(session, language, now).map((line) => `  ${line}`),
  ])
}
