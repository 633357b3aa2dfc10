import type { Moment } from '#shared/api/history'
import { GEARS } from '#shared/control'
import { formatSpan } from '#shared/format'
import { budgetMessages } from '#shared/messages/budgets'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import type { Language } from '#shared/messages/define'
import { followUpMessages } from '#shared/messages/follow-up'
import { progressMessages } from '#shared/messages/progress'
import { listChecks } from '#shared/messages/session-state'
import { stopMessages } from '#shared/messages/stops'
import { endingCause, endingLabel } from '#shared/progress-text'
import { describeEnding, describePlace } from '#shared/request-words'
import { SECOND } from '#shared/time'
import { endingTone } from '../activity/progress'
import { GEAR_TONES } from '../ui/status'
import type { Tone } from '../ui/status'

const ANSWER_TONES = { allowed: 'ok', answered: 'ok', rejected: 'off', cancelled: 'off', expired: 'warning' } as const

export function describeMoment(moment: Moment, language: Language): [Tone, text: string, detail?: string] | undefined {
  const m = timelineMessages[language]
  const { gear } = kitMessages[language]
  switch (moment.type) {
    case 'gear': {
      const text = m.gearChanged(gear[moment.from], gear[moment.to])
      const isUp = GEARS.indexOf(moment.to) > GEARS.indexOf(moment.from)
      return isUp ? [GEAR_TONES[moment.to], text, m.gearWhy.up] : ['ok', text, m.gearWhy.down]
    }
    case 'verdict':
      if (!moment.active) return ['ok', m.verdictEnded[moment.verdict]]
      return [
        moment.verdict === 'stuck' ? 'critical' : 'warning',
        m.verdictBegan[moment.verdict],
        `${moment.tool} ${moment.summary}`,
      ]
    case 'agent-error':
      return ['critical', m.agentError, moment.error.message]
    case 'turn-end':
      return ['critical', m.turnFailed, moment.error?.message]
    case 'stop-attempt': {
      const { attempt, why } = stopMessages[language]
      if (moment.error !== null) return ['critical', attempt.failed(moment.device, moment.attempt), moment.error]
      return [
        'warning',
        attempt[moment.unseen ? 'unseen' : moment.stopped ? 'stopped' : 'sent'](moment.device),
        why(moment),
      ]
    }
    case 'ending': {
      // These two have moments of their own.
      if (moment.ending === 'failed' || moment.ending === 'stopped') return undefined
      const label = m.turnEnded(endingLabel(moment.ending, moment, language))
      return [endingTone(moment.ending, moment), label, endingCause(moment, language) ?? undefined]
    }
    case 'compaction':
      return ['info', progressMessages[language].compacted]
    case 'session-lost':
      return ['critical', m.sessionLost]
    case 'hold':
      return moment.by ? ['paused', budgetMessages[language].pausedBy[moment.by]] : ['ok', m.pauseEnded]
    case 'stop':
      return ['off', m.stopped]
    case 'check-wait-end': {
      const waited = m.waited(listChecks(moment.checks, language), formatSpan(moment.waitedMs, language))
      return [moment.ending === 'ok' ? 'ok' : 'warning', waited, m.waitEndings[moment.ending]]
    }
    case 'answer': {
      const text = followUpMessages[language].afterWaiting(
        describeEnding(moment, language),
        formatSpan(moment.waitedMs, language),
      )
      return [ANSWER_TONES[moment.outcome], text, moment.summary]
    }
    case 'told':
      return ['ok', followUpMessages[language].told(describePlace(moment.via, language)), moment.text]
    case 'woken':
      return ['ok', m.woken(moment.rule)]
    default:
      return undefined
  }
}

/** Leaves out those that only repeat another: a pause as it takes hold, and an error that also ends its turn. */
export function withoutEchoes(moments: Moment[]): Moment[] {
  const pausedBy = new Map<string, string | undefined>()
  const failedTurns = moments.filter((moment) => moment.type === 'turn-end')
  return moments.filter((moment) => {
    if (moment.type === 'stop') pausedBy.delete(moment.session)
    if (moment.type === 'agent-error')
      return !failedTurns.some(({ session, at }) => session === moment.session && Math.abs(at - moment.at) < 2 * SECOND)
    if (moment.type !== 'hold') return true
    const isNews = moment.by !== pausedBy.get(moment.session)
    pausedBy.set(moment.session, moment.by)
    return isNews
  })
}
