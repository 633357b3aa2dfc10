import type { DaySpend, SessionView } from '#shared/api/activity'
import { budgetMessages, spendParts } from '#shared/messages/budgets'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { useNeverConnected } from '../activity/never-connected'
import { ChangesText, ContextText, TodoLine, YourTurn } from '../activity/progress'
import { useProjectName } from '../activity/project-name'
import { CostText, isActive, SessionMark, SessionNow, useSessionTitle, Verdict } from '../activity/session'
import { SessionCommands } from '../sessions/commands'
import { Logo } from '../shell/logo'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { useFormat } from '../ui/format'
import { useHeldRows } from '../ui/held-rows'
import { Section, useOpenPage } from './section'

const MAX_ACTIVE = 20
/** Resting sessions fill the list up to here. */
const FEW = 3

function SessionRow({ session, index, isAlerted }: { session: SessionView; index: number; isAlerted: boolean }) {
  const open = useOpenPage()
  const title = useSessionTitle()(session)
  const project = useProjectName()(session.cwd)
  const { id, status, todos, delegate } = session
  const isOnCourse = status === 'running' && !delegate?.stuck && !delegate?.waiting
  return (
    <li className="row popup-session" data-index={index}>
      <button type="button" className="popup-row" onClick={() => open('sessions', { session: id })}>
        <SessionMark session={session} />
        <span className="row">
          <span className="truncate" title={title}>
            {title}
          </span>
          {!isAlerted && <Verdict session={session} />}
          <YourTurn session={session} />
        </span>
        <span className="popup-row-detail popup-progress truncate">
          {isOnCourse && todos ? <TodoLine session={session} /> : <SessionNow session={session} />}
        </span>
        <span className="popup-row-detail popup-facts truncate">
          <span title={session.cwd}>{project}</span>
          {!isOnCourse && todos && <span>{`${todos.done}/${todos.total}`}</span>}
          {isActive(session) && <ContextText session={session} />}
          <CostText cost={session.cost} />
          <ChangesText session={session} />
        </span>
      </button>
      <div className="button-row">
        <SessionCommands session={session} brief />
      </div>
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

interface AgentsProps {
  spend: DaySpend | undefined
  /** Sessions that are shown above, with their requests. */
  asking: Set<string>
  /** Sessions that an alert above is about. */
  alerted: Set<string | null>
}

export function Agents({ spend, asking, alerted }: AgentsProps) {
  const m = useMessages(popupMessages)
  const format = useFormat()
  const all = useQuery('activity.sessions', {}).data?.filter(({ subagent }) => !subagent)
  const sessions = all?.filter(({ id }) => !asking.has(id)) ?? []
  // Active sessions keep their places, whatever they do.
  const active = sessions.filter(isActive).sort((a, b) => b.startedAt - a.startedAt)
  const resting = sessions
    .filter((session) => !isActive(session) && !alerted.has(session.id))
    .filter(({ yourTurn }) => yourTurn || active.length + asking.size === 0)
    .sort((a, b) => Number(b.yourTurn) - Number(a.yourTurn) || b.lastActiveAt - a.lastActiveAt)
  const [rows, ref] = useHeldRows([...active.slice(0, MAX_ACTIVE), ...resting.slice(0, FEW)], ({ id }) => id)
  const hidden = active.length - MAX_ACTIVE
  const language = useLanguage()
  const spent = spend && spendParts(spend, format.compact, language).join(' · ')
  const notes = [hidden > 0 && m.more(hidden), spent && budgetMessages[language].today(spent)]
  return (
    <div ref={ref}>
      {(rows.length > 0 || all?.length === 0) && (
        <Section title={m.agents} page="sessions" note={notes.filter(Boolean).join(' · ')}>
          {rows.length === 0 && <NoSessions />}
          <ul>
            {rows.map(({ key, row }, index) => (
              <SessionRow
                key={key}
                session={all?.find(({ id }) => id === key) ?? row}
                index={index}
                isAlerted={alerted.has(key)}
              />
            ))}
          </ul>
        </Section>
      )}
    </div>
  )
}
