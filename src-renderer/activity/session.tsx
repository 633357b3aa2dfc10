import type { Cost, SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { useMessages } from '../store/language'
import { folderName, useFormat } from '../ui/format'
import { Badge, SESSION_TONES, StatusMark } from '../ui/status'
import { Age } from '../ui/time'

export const isActive = ({ status }: SessionView): boolean =>
  status === 'running' || status === 'waiting' || status === 'paused'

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
  const [call] = inFlight
  if (waiting) return m.waitingFor[waiting.kind] + (waiting.summary || waiting.tool)
  if (status === 'running') return call ? `${call.tool} ${call.summary}` : m.thinking
  return (
    <>
      {kit.sessionStatus[status]} · <Age at={session.lastActiveAt} />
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
