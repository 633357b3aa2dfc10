import type { SessionProgress, SessionWork } from '#shared/api/progress'
import type { Todo } from '#shared/wire/progress-events'
import { changesOf, withReport } from '#shared/changed-files'
import type { Stretches } from '#shared/changed-files'
import { datesAfter } from './dated-work'
import type { WorkDates } from './dated-work'
import type { ActivityEvent } from './records'

/** A session's long lists. They are kept apart from its record, which is stored again with every batch. */
export interface Work {
  todos?: Todo[]
  stretches?: Stretches
  dates?: WorkDates
}

export function workAfter(work: Work, event: ActivityEvent): Work {
  if (event.type === 'todos') return { ...work, todos: event.items }
  if (event.type !== 'changes') return work
  const stretches = withReport(work.stretches, event)
  const before = work.stretches && changesOf(work.stretches)
  return { ...work, stretches, dates: datesAfter(work.dates, before, changesOf(stretches), event.at) }
}

export const workView = ({ todos = [], stretches }: Work): SessionWork => ({
  todos,
  changes: stretches ? changesOf(stretches) : null,
})

/** Every view has these, and views are made again after each batch. */
const knownTotals = new WeakMap<Stretches, SessionProgress['changes']>()

export function changeTotals({ stretches }: Work): SessionProgress['changes'] {
  if (!stretches) return null
  if (!knownTotals.has(stretches)) {
    const { totals, commits } = changesOf(stretches)
    knownTotals.set(stretches, { ...totals, commits: commits.length })
  }
  return knownTotals.get(stretches)!
}
