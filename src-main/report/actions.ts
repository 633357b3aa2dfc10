import type { AlertDelivery, AlertView } from '#shared/api/alerts'
import type { ReportAction } from '#shared/api/report'
import { budgetMessages } from '#shared/messages/budgets'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import type { Language } from '#shared/messages/define'
import { reportMessages } from '#shared/messages/report'
import { listChecks } from '#shared/messages/session-state'
import { stopMessages } from '#shared/messages/stops'
import { joined, roughly } from '#shared/report/words'
import { describeEnding } from '#shared/request-words'
import { reword } from '#shared/wording/reword'
import { whyStopped } from '#shared/wording/stops'
import type { Step } from '../history/queries/report-incidents'

/** What a report needs of a stored alert. */
export interface AlertCase {
  view: Omit<AlertView, 'title' | 'lines' | 'related'>
  title: string
  /** In one line, with no advice. */
  cause: string | null
  /** The ids of its checks and its device. */
  checks: string[]
  device?: string
  /** Why the agent could not be paused. */
  pauseError?: string
  /** Absent where they are not known, as in records of version 0.1.0. */
  deliveries?: AlertDelivery[]
}

const action = (at: number, kind: ReportAction['kind'], text: string, detail?: string | null): ReportAction => ({
  at,
  kind,
  text,
  detail: detail || null,
  count: 1,
})

export function alertActions({ view, deliveries = [], pauseError }: AlertCase, language: Language): ReportAction[] {
  const m = reportMessages[language].actions
  const actions = deliveries.map(({ channel, at, failures, error }) => {
    if (error !== null)
      return action(
        at,
        'notDelivered',
        channel === null ? m.toastFailed : m.notDelivered(channel),
        reword(error, language),
      )
    return action(at, 'told', channel === null ? m.toasted : failures ? m.toldLate(channel, failures) : m.told(channel))
  })
  if (pauseError !== undefined)
    actions.push(action(view.raisedAt, 'stopFailed', m.pauseFailed, reword(pauseError, language)))
  if (view.acknowledgedAt) actions.push(action(view.acknowledgedAt, 'seen', m.acknowledged))
  return actions
}

export function stepAction(step: Step, language: Language): ReportAction {
  const m = reportMessages[language].actions
  const { at } = step
  switch (step.type) {
    case 'stop-attempt': {
      if (step.error !== null) return action(at, 'stopFailed', m.stopFailed(step.device), reword(step.error, language))
      const text = stopMessages[language].attempt[step.unseen ? 'unseen' : step.stopped ? 'stopped' : 'sent'](
        step.device,
      )
      return action(at, 'stop', text, whyStopped(step, language))
    }
    case 'rule-hit':
      return action(at, 'refusal', m.refused(step.rule), step.summary || step.tool)
    case 'hold':
      return action(
        at,
        'pause',
        !step.paused ? m.resumed : step.by ? budgetMessages[language].pausedBy[step.by] : m.paused,
      )
    case 'woken':
      return action(at, 'wake', m.woken)
    case 'check-wait-end': {
      const detail = joined([roughly(step.waitedMs, language), timelineMessages[language].waitEndings[step.ending]])
      return action(at, 'wait', m.waited(listChecks(step.checks, language)), detail)
    }
    case 'answer':
      return action(
        at,
        'answer',
        describeEnding({ ...step, answer: undefined }, language),
        joined([step.summary, step.answer]),
      )
  }
}
