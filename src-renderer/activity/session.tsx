import type { Cost, SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { describeState } from '#shared/messages/session-state'
import { isActive } from '#shared/session-state'
import { useLanguage, useMessages } from '../store/language'
import { folderName, useFormat } from '../ui/format'
import { Badge, SESSION_TONES, StatusMark } from '../ui/status'
import { Age } from '../ui/time'

export { isActive }

export function useSessionTitle() {
  const m = useMessages(activityMessages)
  return ({ title, cwd }: Pick<SessionView, 'title' | 'cwd'>) => title || m.untitled(folderName(cwd))
}

export function SessionMark({ session: { status } }: { session: SessionView }) {
  return <StatusMark tone={SESSION_TONES[status]} label={useMessages(kitMessages).sessionStatus[status]} />
}

/** What a session is doing, on one line. */
export function SessionNow({ session }: { session: SessionView }) {
  const m = useMessages(activityMessages)
  const kit = useMessages(kitMessages)
  const { status, waiting, inFlight } = session
  const state = describeState(session, useLanguage())
  const call = inFlight.find(({ job }) => !job)
  if (waiting) return m.waitingFor[waiting.kind] + (waiting.summary || waiting.tool)
  const doing = call ? `${call.tool} ${call.summary}` : m.thinking
  if (status === 'running') return state ?? doing
  if (status === 'pausing' && call) return `${kit.sessionStatus.pausing} · ${doing}`
  return (
    <>
      {state ?? kit.sessionStatus[status]} · <Age at={session.waitingFor?.since ?? session.lastActiveAt} />
    </>
  )
}

export function Verdict({ session }: { session: SessionView }) {
  const m = useMessages(activityMessages)
  if (!isActive(session)) return null
  if (session.control?.stuck) return <Badge tone="critical">{m.stuck}</Badge>
  return session.control?.struggling ? <Badge tone="warning">{m.struggling}</Badge> : null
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
