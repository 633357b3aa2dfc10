import type { SessionProgress, SessionWork } from '#shared/api/progress'
import type { Todo } from '#shared/wire/progress-events'
import { changesOf, withReport } from './changed-files'
import type { Stretches } from './changed-files'
import type { ActivityEvent } from './records'

/** A session's long lists. They are kept apart from its record, which is stored again with every batch. */
export interface Work {
  todos?: Todo[]
  stretches?: Stretches
}

/** Gives the same object if the event is not about them. */
export function workAfter(work: Work, event: ActivityEvent): Work {
  if (event.type === 'todos') return { ...work, todos: event.items }
  return event.type === 'changes' ? { ...work, stretches: withReport(work.stretches, event) } : work
}

export const workView = ({ todos = [], stretches }: Work): SessionWork => ({
  todos,
  changes: stretches ? changesOf(stretches) : null,
})

export function changeTotals(work: Work): SessionProgress['changes'] {
  const { changes } = workView(work)
  return changes && { ...changes.totals, commits: changes.commits.length }
}
