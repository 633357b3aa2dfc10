import type { Moment, Timeline } from '#shared/api/history'
import { formatSpan } from '#shared/format'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import type { Language } from '#shared/messages/define'
import { followUpMessages } from '#shared/messages/follow-up'
import { listChecks } from '#shared/messages/session-state'
import { describeEnding, describePlace } from '#shared/request-words'
import { stopMessages } from '#shared/messages/stops'
import { progressMessages } from '#shared/messages/progress'
import { endingCause, endingLabel } from '#shared/progress-text'
import { endingTone } from '../activity/progress'
import { alertTone, CHECK_TONES, GEAR_TONES } from '../ui/status'
import type { Tone } from '../ui/status'

export interface Happening {
  key: string
  at: number
  tone: Tone
  text: string
  /** Why it happened. */
  detail?: string | null
  /** Only the step is known, and `at` is its start. */
  approximate?: boolean
  group: 'agents' | 'checks' | 'alerts'
  /** The title of the session that it happened to. */
  session?: string | null
}

const ANSWER_TONES = { allowed: 'ok', answered: 'ok', rejected: 'off', cancelled: 'off', expired: 'warning' } as const

function describe(moment: Moment, language: Language): [Tone, text: string, detail?: string] | undefined {
  const m = timelineMessages[language]
  const { gear } = kitMessages[language]
  switch (moment.type) {
    case 'gear':
      return [GEAR_TONES[moment.to], m.gearChanged(gear[moment.from], gear[moment.to])]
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
      return ['warning', attempt[moment.stopped ? 'stopped' : 'sent'](moment.device), why(moment)]
    }
    case 'ending': {
      // These two have moments of their own.
      if (moment.ending === 'failed' || moment.ending === 'stopped') return undefined
      const label = endingLabel(moment.ending, moment, language)
      return [endingTone(moment.ending, moment), label, endingCause(moment, language) ?? undefined]
    }
    case 'compaction':
      return ['info', progressMessages[language].compacted]
    case 'session-lost':
      return ['critical', m.sessionLost]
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

/** Everything on the timeline that has a time, as sentences, oldest first. */
export function happeningsOf(timeline: Timeline, language: Language): Happening[] {
  const m = timelineMessages[language]
  const ofAgents = timeline.moments.flatMap((moment): Happening[] => {
    const described = describe(moment, language)
    if (!described) return []
    const [tone, text, detail] = described
    return [
      { key: `moment ${moment.id}`, at: moment.at, tone, text, detail, group: 'agents', session: moment.sessionTitle },
    ]
  })

  const ofChecks = timeline.checkChanges.map(({ key, id, state, at, exact, reason }): Happening => ({
    key: `check ${key} ${state} ${at}`,
    at,
    tone: CHECK_TONES[state],
    text: state === 'ok' ? m.checkRecovered(id) : m.checkFailing(id),
    detail: reason,
    approximate: !exact,
    group: 'checks',
  }))

  const ofAlerts = timeline.alerts.flatMap((alert): Happening[] => {
    const { id, title, lines, raisedAt, resolvedAt } = alert
    const session = alert.place?.session
    const raised = {
      key: `raised ${id} ${raisedAt}`,
      at: raisedAt,
      tone: alertTone(alert),
      text: m.alertRaised(title),
      detail: lines[0],
      group: 'alerts',
      session,
    } as const
    if (resolvedAt === null) return [raised]
    return [
      raised,
      {
        key: `resolved ${id} ${raisedAt}`,
        at: resolvedAt,
        tone: 'ok',
        text: m.alertResolved(title),
        group: 'alerts',
        session,
      },
    ]
  })

  return [...ofChecks, ...ofAgents, ...ofAlerts]
    .filter(({ at }) => at >= timeline.from && at <= timeline.to)
    .sort((a, b) => a.at - b.at)
}

const GRAVITY: Partial<Record<Tone, number>> = { warning: 1, critical: 2 }

/** Of happenings that are too close to be drawn apart, keeps the gravest. */
export function thinned(happenings: Happening[], apartMs: number): Happening[] {
  const kept: Happening[] = []
  for (const happening of happenings) {
    const last = kept.at(-1)
    if (!last || happening.at - last.at >= apartMs) kept.push(happening)
    else if ((GRAVITY[happening.tone] ?? 0) > (GRAVITY[last.tone] ?? 0)) kept[kept.length - 1] = happening
  }
  return kept
}

/** For the step that begins at `start`: what happened about then, and the alerts that were open all through it. */
export function toldAt(
  { alerts, stepMs }: Timeline,
  happenings: Happening[],
  start: number,
): Pick<Happening, 'key' | 'tone' | 'text' | 'detail'>[] {
  // An event's mark is a few steps wide, so its neighbours' steps tell of it too.
  const [from, to] = [start - stepMs, start + 2 * stepMs]
  const open = alerts.filter(({ raisedAt, resolvedAt }) => raisedAt < from && (resolvedAt ?? Infinity) >= to)
  return [
    ...happenings.filter(({ at }) => at >= from && at < to),
    ...open.map((alert) => ({ key: `open ${alert.id} ${alert.raisedAt}`, tone: alertTone(alert), text: alert.title })),
  ]
}
