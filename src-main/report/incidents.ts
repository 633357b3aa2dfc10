/** Alerts in order, each with what was done about it. What was done with no alert near it is an incident of its own. */
import type { AlertView } from '#shared/api/alerts'
import { REPORT_LIMITS } from '#shared/api/report'
import type { Incident, ReportAction, ReportTone } from '#shared/api/report'
import type { Language } from '#shared/messages/define'
import { progressMessages } from '#shared/messages/progress'
import { foldActions, latestIncidents } from '#shared/report/fold'
import { NEAR_MS, unpackSteps } from '../history/queries/report-incidents'
import type { IncidentFacts, Step } from '../history/queries/report-incidents'
import { Pacer } from '../kernel/pacer'
import { entryOf } from '../model/bounded-names'
import { alertActions, stepAction } from './actions'
import type { AlertCase } from './actions'

/** Words a stored alert, and says what it is about. */
export type ReadAlert = (record: AlertView, language: Language) => AlertCase

const TONES: Partial<Record<ReportAction['kind'], ReportTone>> = {
  stopFailed: 'critical',
  stop: 'warning',
  refusal: 'warning',
}
/** How far apart two records of one moment may be dated. */
const LAG_MS = 5000
const PAUSING_KINDS = ['stuck', 'budget']

const idOf = ({ id, raisedAt }: AlertCase['view']) => `${id}-${raisedAt}`

function subjectsOf({ view, checks, device }: AlertCase): string[] {
  const { kind, session, request } = view
  return [
    ...(kind === 'check' || kind === 'unstable' || kind === 'stale' ? checks.map((id) => `check ${id}`) : []),
    ...(device === undefined ? [] : [`device ${device}`]),
    ...(request === undefined ? [] : [`request ${request}`]),
    ...(session === null ? [] : [`${PAUSING_KINDS.includes(kind) ? 'pause' : kind} ${session}`]),
  ]
}

/** The subjects of the alerts that a step may belong to, the likeliest first, and how far from one it may be. */
function claimsOf(step: Step): [subject: string, nearMs: number][] {
  switch (step.type) {
    case 'stop-attempt': {
      const cause = step.cause === 'died' ? `died ${step.root}` : `check ${step.check}`
      return [
        [`device ${step.device}`, step.error === null ? 0 : NEAR_MS],
        [cause, NEAR_MS],
      ]
    }
    case 'rule-hit':
      return step.interlock === undefined
        ? []
        : [
            [`check ${step.interlock}`, NEAR_MS],
            [`interlock ${step.root}`, NEAR_MS],
          ]
    case 'check-wait-end':
      return step.checks.map((id) => [`check ${id}`, NEAR_MS])
    case 'answer':
      return [
        [`request ${step.request}`, NEAR_MS],
        [`waiting ${step.root}`, 0],
      ]
    case 'hold':
      return [[`pause ${step.root}`, LAG_MS]]
    case 'woken':
      return []
  }
}

/** What a later step follows up: a wake its refusal, and a resume its pause. */
const threadOf = (step: Step) =>
  step.type === 'hold' ? `hold ${step.root}` : 'rule' in step ? `rule ${step.root} ${step.rule}` : undefined

/** The run that follows it tells of the same stop. */
const isInterim = (step: Step) => step.type === 'stop-attempt' && step.error === null && !step.stopped

/** What is done once an alert is over belongs to the next fault. */
const distance = ({ raisedAt, resolvedAt }: Incident, at: number) =>
  at > (resolvedAt ?? at) + LAG_MS ? Infinity : Math.max(0, raisedAt - at)

function incidentsOf(alerts: AlertCase[], steps: Step[], from: number, language: Language): Incident[] {
  const bySubject = new Map<string, Incident[]>()
  const incidents = alerts.map((alert): Incident => {
    const { kind, severity, raisedAt, resolvedAt, ending = null, session } = alert.view
    const incident: Incident = {
      id: idOf(alert.view),
      title: alert.title,
      detail: alert.cause,
      tone: kind === 'waiting' ? 'waiting' : severity,
      raisedAt,
      resolvedAt,
      ending,
      session,
      actions: alertActions(alert, language),
      untold: alert.deliveries?.length === 0,
    }
    for (const subject of subjectsOf(alert)) entryOf(bySubject, subject, () => []).push(incident)
    return incident
  })

  function ownerOf(step: Step): Incident | undefined {
    for (const [subject, nearMs] of claimsOf(step)) {
      let [nearest, least] = [undefined as Incident | undefined, nearMs]
      for (const incident of bySubject.get(subject) ?? []) {
        const apart = distance(incident, step.at)
        if (apart <= least) [nearest, least] = [incident, apart]
      }
      if (nearest) return nearest
    }
    return undefined
  }

  const threads = new Map<string | undefined, Incident>()
  const alone = new Map<string, Incident>()
  for (const step of steps) {
    const action = stepAction(step, language)
    const thread = threadOf(step)
    const followsUp = step.type === 'woken' || (step.type === 'hold' && !step.paused)
    let owner = followsUp ? threads.get(thread) : ownerOf(step)
    if (owner) owner.actions.push(action)
    else if (step.at >= from && !isInterim(step)) {
      // A burst of the same step is one incident, but a stop for another reason is not the same.
      const hasReason = action.kind === 'stop'
      const key = `${step.root} ${action.text} ${hasReason ? action.detail : ''}`
      owner = alone.get(key)
      if (owner && step.at - (owner.actions.at(-1)?.at ?? owner.raisedAt) < NEAR_MS) owner.actions.push(action)
      else {
        const name = step.type !== 'stop-attempt' && step.rootTitle
        owner = {
          id: `step-${step.id}`,
          title: name ? progressMessages[language].labelled(name, action.text) : action.text,
          detail: action.detail,
          tone: TONES[action.kind] ?? 'info',
          raisedAt: step.at,
          resolvedAt: step.at,
          ending: null,
          session: step.root,
          actions: [],
          untold: false,
          ...(hasReason && { hasReason }),
        }
        incidents.push(owner)
        alone.set(key, owner)
      }
    }
    if (thread && owner && !followsUp) threads.set(thread, owner)
  }
  for (const incident of incidents) incident.actions = foldActions(incident.actions)
  return incidents.sort((a, b) => a.raisedAt - b.raisedAt)
}

export type Told = Awaited<ReturnType<typeof tellIncidents>>

/** In slices, so that a month of alerts holds up no device's stop. */
export async function tellIncidents(facts: IncidentFacts, from: number, readAlert: ReadAlert, language: Language) {
  const pacer = new Pacer('the report')
  const alerts: AlertCase[] = []
  for (const text of facts.alerts) {
    await pacer.turn()
    alerts.push(readAlert(JSON.parse(text) as AlertView, language))
  }
  const steps = unpackSteps(facts)
  await pacer.turn()
  const views = alerts.map(({ view }) => view)
  // Steps from before the oldest alert that was read may belong to one that was not.
  const oldest =
    facts.moreAlerts > 0 && views.find(({ raisedAt, resolvedAt }) => resolvedAt !== null && raisedAt >= from)
  const all = incidentsOf(alerts, steps, oldest ? oldest.raisedAt : from, language)
  const incidents = latestIncidents(all, REPORT_LIMITS.incidents)
  const open = views.filter(({ resolvedAt }) => resolvedAt === null)
  return {
    incidents,
    leftOut: facts.moreAlerts + all.length - incidents.length,
    crowded: facts.crowded,
    /** The kind of each alert that is still open, by its incident's id. */
    openKinds: new Map(open.map((view) => [idOf(view), view.kind])),
  }
}
