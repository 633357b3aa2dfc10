import type { Cost, SessionStatus, SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { useNeverConnected } from '../activity/never-connected'
import { CostText, isActive, SessionMark, SessionNow, useSessionTitle, Verdict } from '../activity/session'
import { Logo } from '../shell/logo'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { useFormat } from '../ui/format'
import { Section, useOpenPage } from './section'

const SHOWN = 3
const URGENCY: Record<SessionStatus, number> = {
  waiting: 0,
  pausing: 1,
  paused: 1,
  waitingForCheck: 2,
  running: 2,
  idle: 3,
  lost: 3,
  ended: 3,
}

function SessionRow({ session }: { session: SessionView }) {
  const open = useOpenPage()
  const title = useSessionTitle()(session)
  return (
    <li>
      <button type="button" className="popup-row" title={title} onClick={() => open('sessions')}>
        <SessionMark session={session} />
        <span className="row">
          <span className="truncate grow">{title}</span>
          <Verdict session={session} />
          <CostText cost={session.cost} />
        </span>
        <span className="popup-row-detail truncate">
          <SessionNow session={session} />
        </span>
      </button>
    </li>
  )
}

function NoSessions() {
  const m = useMessages(popupMessages)
  const activity = useMessages(activityMessages)
  const open = useOpenPage()
  const neverConnected = useNeverConnected()
  if (neverConnected === undefined) return null
  if (!neverConnected) return <p className="muted">{m.noSession}</p>
  return (
    <div className="popup-connect">
      <Logo size={36} />
      <p className="empty-title">{activity.connect}</p>
      <p className="muted">{activity.connectWhy}</p>
      <Button variant="primary" onClick={() => open('settings')}>
        {m.showHow}
      </Button>
    </div>
  )
}

export function Agents({ today }: { today: Cost | undefined }) {
  const m = useMessages(popupMessages)
  const format = useFormat()
  const sessions = useQuery('activity.sessions', {}).data?.filter(({ subagent }) => !subagent)
  if (!sessions) return null
  // Active sessions keep their places while they take turns at making calls.
  const recency = (session: SessionView) => (isActive(session) ? session.startedAt : session.lastActiveAt)
  const ordered = sessions.toSorted((a, b) => URGENCY[a.status] - URGENCY[b.status] || recency(b) - recency(a))
  // Resting sessions give way to active ones.
  const shown = ordered.slice(0, Math.min(SHOWN, sessions.filter(isActive).length || SHOWN))
  const hidden = sessions.filter(isActive).length - SHOWN
  const notes = [hidden > 0 && m.more(hidden), today?.amount && m.today(format.cost(today))]
  return (
    <Section title={m.agents} page="sessions" note={notes.filter(Boolean).join(' · ')}>
      {sessions.length === 0 && <NoSessions />}
      <ul>
        {shown.map((session) => (
          <SessionRow key={session.id} session={session} />
        ))}
      </ul>
    </Section>
  )
}
