import type { Cost, SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { describeState } from '#shared/messages/session-state'
import { closingWords, delegateLabel, endingLabel } from '#shared/progress-text'
import { isActive } from '#shared/session-state'
import { useUnknownSince } from '../computers/label'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useFormat } from '../ui/format'
import { Badge, SESSION_TONES, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Age } from '../ui/time'
import { endingTone, Timed } from './progress'
import { useProjectName } from './project-name'

export { isActive }

export function useSessionTitle() {
  const m = useMessages(activityMessages)
  const projectName = useProjectName()
  return ({ title, cwd }: Pick<SessionView, 'title' | 'cwd'>) => title || m.untitled(projectName(cwd))
}

/** For a list of choices, where one job in several projects would read the same. */
export function useSessionChoice() {
  const titleOf = useSessionTitle()
  const projectName = useProjectName()
  return (session: Pick<SessionView, 'title' | 'cwd'>) =>
    [session.title && projectName(session.cwd), titleOf(session)].filter(Boolean).join(' · ')
}

/** Its status or, once it is at rest, how its turn ended. */
export function useSessionState(session: SessionView): { tone: Tone; label: string; past: boolean } {
  const language = useLanguage()
  const unknown = useUnknownSince()
  const { status, ending, endingFacts } = session
  if (unknown) return { tone: 'unknown', label: unknown, past: false }
  if (ending && status !== 'lost' && !isActive(session))
    return { tone: endingTone(ending, endingFacts), label: endingLabel(ending, endingFacts, language), past: true }
  return { tone: SESSION_TONES[status], label: kitMessages[language].sessionStatus[status], past: false }
}

export function SessionMark({ session }: { session: SessionView }) {
  return <StatusMark {...useSessionState(session)} />
}

/** What a session is doing, on one line. At rest: how its turn ended, and its last words. */
export function SessionNow({ session, underState }: { session: SessionView; underState?: boolean }) {
  const m = useMessages(activityMessages)
  const language = useLanguage()
  const { tone, label, past } = useSessionState(session)
  const { status, waiting, inFlight, delegate, endingFacts } = session
  const requests = useQuery('requests.list', {}, { enabled: waiting !== null }).data
  if (tone === 'unknown') return label
  const state = describeState(session, language)
  const call = inFlight.find(({ job }) => !job)
  // A request is shown once, under "Needs you".
  if (waiting && requests?.some((request) => request.session === session.id && !request.ending))
    return !underState && label
  if (waiting) return m.waitingFor[waiting.kind] + (waiting.summary || waiting.tool)
  if (status === 'running' && delegate && (!call || delegate.stuck || delegate.waiting))
    return <Timed text={delegateLabel(delegate, language)} since={delegate.call?.startedAt} />
  if (status === 'running' && !call) return state ?? m.thinking
  if (call && (status === 'running' || status === 'pausing')) {
    const parts = [status === 'pausing' && (state ?? label), call.description, `${call.tool} ${call.summary}`]
    return <Timed text={parts.filter(Boolean).join(' · ')} since={call.startedAt} />
  }
  const since = session.waitingFor?.since ?? inFlight[0]?.startedAt
  if (state && since !== undefined) return <Timed text={state} since={since} />
  const words = past && closingWords(session, language)
  return (
    <>
      {state ?? label} · <Age at={past ? endingFacts?.at : session.lastActiveAt} />
      {words && ` · ${words}`}
    </>
  )
}

/** It, or a subagent of it, is in trouble. */
export function Verdict({ session }: { session: SessionView }) {
  const m = useMessages(activityMessages)
  const { control, delegate } = session
  // A run that ended stuck has not done its job, so that stays in view.
  if (control?.stuck || delegate?.stuck)
    return (
      <Badge tone="critical" title={session.stuckOn ?? undefined}>
        {m.stuck}
      </Badge>
    )
  if (!isActive(session)) return null
  return control?.struggling || delegate?.struggling ? <Badge tone="warning">{m.struggling}</Badge> : null
}

export function CostText({ cost }: { cost: Cost }) {
  const m = useMessages(activityMessages)
  const { unpricedModels } = cost
  return (
    <span
      className={cost.amount === null ? 'muted' : undefined}
      title={unpricedModels.length ? m.noPrice(unpricedModels.join(', ')) : m.estimate}
    >
      {useFormat().cost(cost)}
    </span>
  )
}
