import type { Delegate, RunningCall, SessionView } from './api/activity'
import type { EndingFacts, SessionEnding } from './api/progress'
import type { Language } from './messages/define'
import { progressMessages } from './messages/progress'
import { listChecks } from './messages/session-state'

const ENDING_TONES = {
  finished: 'ok',
  asked: 'waiting',
  waiting: 'paused',
  gaveUp: 'warning',
  stuck: 'warning',
  unfinished: 'warning',
  failed: 'critical',
  stopped: 'off',
} as const

/** It finished with no to-do left. `SESSION_GRADE` says the same in SQL. */
export const isDone = (ending: SessionEnding | null, facts: EndingFacts | null): boolean =>
  ending === 'finished' && !facts?.todosLeft

export const endingTone = (ending: SessionEnding, facts: EndingFacts | null) =>
  ending === 'finished' && !isDone(ending, facts) ? 'idle' : ENDING_TONES[ending]

/** An ending in a few words. Work that was left over is never called finished. */
export function endingLabel(ending: SessionEnding, facts: EndingFacts | null, language: Language): string {
  const m = progressMessages[language]
  if (facts?.awaits) return m.awaits(listChecks(facts.awaits, language))
  if (ending === 'gaveUp' && facts?.refused) return m.gaveUpRefused
  return ending === 'finished' && facts?.todosLeft ? m.endedWithTodos(facts.todosLeft) : m.endings[ending]
}

/** What it gave up or failed on. */
export function endingCause(facts: EndingFacts | null, language: Language): string | null {
  const m = progressMessages[language]
  if (!facts?.refused) return facts?.error || null
  return facts.check ? m.refusedBy(facts.refused, facts.check) : m.refused(facts.refused)
}

/** What the model said that the call is for, or else the call. */
export const callLabel = ({ description, tool, summary }: RunningCall): string =>
  description ?? `${tool} ${summary}`.trim()

export function delegateLabel(delegate: Delegate, language: Language): string {
  const m = progressMessages[language]
  const trouble = (['waiting', 'stuck', 'struggling'] as const).find((state) => delegate[state])
  const parts = [trouble && m.subagentState[trouble], delegate.call && callLabel(delegate.call)].filter(Boolean)
  return m.labelled(m.subagent(trouble ? 1 : delegate.working), parts.join(' · ') || m.subagentState.thinking)
}

/** "3/5 · Run the integration tests", and since when. With no to-do in progress, the call's description stands in. */
export function todoLine({
  todos,
  turnStartedAt,
  inFlight,
}: SessionView): { text: string; since?: number } | undefined {
  if (!todos) return undefined
  const count = `${todos.done}/${todos.total}`
  if (turnStartedAt !== null && todos.current) return { text: `${count} · ${todos.current}`, since: todos.since }
  const call = inFlight.find(({ description, job }) => description && !job)
  return call ? { text: `${count} · ${call.description}`, since: call.startedAt } : { text: count }
}

/** What to read after an ending: the error of a turn that failed, or else the model's last words. */
export function closingWords(
  { ending, endingFacts, lastMessage }: Pick<SessionView, 'ending' | 'endingFacts' | 'lastMessage'>,
  language: Language,
): string | null {
  if (ending === 'failed' || !lastMessage) return endingCause(endingFacts, language)
  // A question comes last.
  return oneLine(
    ending === 'asked' ? (lastMessage.split('\n').findLast((line) => /[?？]/.test(line)) ?? lastMessage) : lastMessage,
  )
}

/** A message on one line, without Markdown's marks. */
const oneLine = (message: string): string =>
  message
    .replace(/^#+ |(?<!\*)\*\*(?=[^\s*])([^*\n]+)\*\*(?!\*)|`+/gm, '$1')
    .replace(/\s+/g, ' ')
    .trim()

/** The same within a length. Its start says what was done and its end what is asked, so the middle goes. */
export function gistOf(message: string, maxChars: number): string {
  const chars = [...oneLine(message)]
  if (chars.length > maxChars) chars.splice(maxChars >> 1, chars.length - maxChars + 3, ' … ')
  return chars.join('')
}
