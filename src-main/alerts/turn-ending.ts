/** The words of a `finished` alert, which follow how the turn really ended. */
import type { Language } from '#shared/messages/define'
import { endingMessages } from '#shared/messages/endings'
import { listChecks } from '#shared/messages/session-state'
import { endingCause } from '#shared/progress-text'
import type { Facts } from './fault'

type Finished = Extract<Facts, { kind: 'finished' }>

function caseOf({ completed, ending, endingFacts, delegating }: Finished) {
  if (!completed || ending === 'stuck') return 'unfinished'
  if (ending === 'gaveUp') return endingFacts?.refused ? 'refused' : 'gaveUp'
  if (ending === 'asked') return 'asked'
  if (delegating) return 'delegating'
  return endingFacts?.todosLeft ? 'todosLeft' : 'finished'
}

export function endingWords(facts: Finished, project: string, language: Language) {
  const t = endingMessages[language]
  const { endingFacts = null } = facts
  if (endingFacts?.awaits) {
    const title = t.waiting(project, listChecks(endingFacts.awaits, language))
    return { title, cause: endingCause(endingFacts, language) ?? '', advice: t.waitingAdvice }
  }
  const which = caseOf(facts)
  return {
    title: t.titles[which](project),
    cause: endingCause(endingFacts, language) ?? (endingFacts?.todosLeft ? t.todosLeft(endingFacts.todosLeft) : ''),
    advice: which === 'finished' || which === 'unfinished' ? undefined : t.advice[which],
  }
}
