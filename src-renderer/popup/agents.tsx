import type { DaySpend, SessionView } from '#shared/api/activity'
import { budgetMessages, spendParts } from '#shared/messages/budgets'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { keyOf } from '#shared/placed'
import { isDone } from '#shared/progress-text'
import { useNeverConnected } from '../activity/never-connected'
import { ChangesText, ContextText, TodoLine, YourTurn } from '../activity/progress'
import { useProjectName } from '../activity/project-name'
import { CostText, isActive, SessionMark, SessionNow, useSessionTitle, Verdict } from '../activity/session'
import { ComputerLabel, useOfHere } from '../computers/label'
import { SessionCommands } from '../sessions/commands'
import { Logo } from '../shell/logo'
import { OnComputer, useIsMerged } from '../store/computer'
import { useLanguage, useMessages } from '../store/language'
import { useMerged } from '../store/query'
import { Button } from '../ui/button'
import { useFormat } from '../ui/format'
import { useHeldRows } from '../ui/held-rows'
import { Section, useOpenPage } from './section'

const MAX_ACTIVE = 20
/** Resting sessions fill the list up to here. */
const FEW = 3

/** A question or a bad ending must not be pushed out by work that only finished later. */
const claimOf = ({ yourTurn, ending, endingFacts }: SessionView) =>
  yourTurn ? (isDone(ending, endingFacts) ? 1 : 2) : 0

function SessionRow({ session, index, isAlerted }: { session: SessionView; index: number; isAlerted: boolean }) {
  const open = useOpenPage()
  const title = useSessionTitle()(session)
  const project = useProjectName()(session.cwd)
  const { id, status, todos, delegate, computer } = session
  const isOnCourse = status === 'running' && !delegate?.stuck && !delegate?.waiting
  return (
    <li className="row popup-session" data-index={index}>
      <button
        type="button"
        className="popup-row"
        onClick={() => open('sessions', { session: id, ...(computer && { computer }) })}
      >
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
          <ComputerLabel />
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
  const isMerged = useIsMerged()
  if (neverConnected === undefined) return null
  if (!neverConnected || isMerged) return <p className="muted">{m.noSession}</p>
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
  /** The full ids of the sessions that are shown above, with their requests. */
  asking: Set<string>
  /** The full ids of those that an alert above is about. */
  alerted: Set<string>
}

export function Agents({ spend, asking, alerted }: AgentsProps) {
  const m = useMessages(popupMessages)
  const format = useFormat()
  const ofHere = useOfHere()
  const all = useMerged('activity.sessions').data?.filter(({ subagent }) => !subagent)
  const sessions = all?.filter((session) => !asking.has(keyOf(session))) ?? []
  // Active sessions keep their places, whatever they do.
  const active = sessions.filter(isActive).sort((a, b) => b.startedAt - a.startedAt)
  const resting = sessions
    .filter((session) => !isActive(session) && !session.lost && !alerted.has(keyOf(session)))
    .filter(({ yourTurn }) => yourTurn || active.length + asking.size === 0)
    .sort((a, b) => claimOf(b) - claimOf(a) || b.lastActiveAt - a.lastActiveAt)
  const unknown = sessions.filter(({ status }) => status === 'unknown')
  const [rows, ref] = useHeldRows(
    [...active.slice(0, MAX_ACTIVE), ...unknown.slice(0, FEW), ...resting.slice(0, FEW)],
    keyOf,
  )
  const hidden = active.slice(MAX_ACTIVE).length + unknown.slice(FEW).length + resting.slice(FEW).filter(claimOf).length
  const language = useLanguage()
  const spent = spend && spendParts(spend, format.compact, language).join(' · ')
  const notes = [hidden > 0 && m.more(hidden), spent && ofHere(budgetMessages[language].today(spent))]
  return (
    <div ref={ref}>
      {(rows.length > 0 || all?.length === 0) && (
        <Section title={m.agents} page="sessions" note={notes.filter(Boolean).join(' · ')}>
          {rows.length === 0 && <NoSessions />}
          <ul>
            {rows.map(({ key, row }, index) => (
              <OnComputer key={key} id={row.computer}>
                <SessionRow
                  session={all?.find((session) => keyOf(session) === key) ?? row}
                  index={index}
                  isAlerted={alerted.has(key)}
                />
              </OnComputer>
            ))}
          </ul>
        </Section>
      )}
    </div>
  )
}
