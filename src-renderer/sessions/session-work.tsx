/** The cards of a session's page that say how its work is going. */
import { GitCommitHorizontal } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ReactNode } from 'react'
import type { SessionView } from '#shared/api/activity'
import type { Changes } from '#shared/api/progress'
import { progressMessages } from '#shared/messages/progress'
import { endingCause } from '#shared/progress-text'
import type { ChangedFile, Todo } from '#shared/wire/progress-events'
import { ChangesText, ContextFigure, LineCounts, TodoLine, YourTurn } from '../activity/progress'
import { isActive, SessionNow, useSessionState, Verdict } from '../activity/session'
import { useCall } from '../store/hub'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useFocused } from '../store/visibility'
import { Card } from '../ui/layout'
import { Meter } from '../ui/stat'
import { Badge, Status, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Age } from '../ui/time'
import { Reply } from './reply'

const TODO_TONES: Record<Todo['status'], Tone> = { done: 'ok', active: 'working', pending: 'idle' }
const FILE_TONES: Record<ChangedFile['status'], Tone> = {
  added: 'ok',
  modified: 'idle',
  deleted: 'critical',
  renamed: 'info',
}

/** A page that was left open overnight has not been seen, so a turn that ends later counts only at a touch. */
function useSeen({ id, yourTurn, endingFacts }: SessionView) {
  const call = useCall()
  const focused = useFocused()
  const [openedAt] = useState(Date.now)
  const endedAt = yourTurn ? endingFacts?.at : undefined
  useEffect(() => {
    if (endedAt === undefined) return
    const listening = new AbortController()
    function markSeen() {
      listening.abort()
      // It then stays the person's turn, which is the safe side.
      call('activity.seen', { sessions: [id] }).catch(() => {})
    }
    if (focused && endedAt < openedAt) markSeen()
    for (const name of ['pointermove', 'pointerdown', 'keydown'])
      addEventListener(name, markSeen, { signal: listening.signal })
    return () => listening.abort()
  }, [call, id, endedAt, focused, openedAt])
}

/** What it is doing or how it ended, and its last words. */
export function Headline({ session }: { session: SessionView }) {
  const m = useMessages(progressMessages)
  const { tone, label, past } = useSessionState(session)
  const { lastMessage, endingFacts } = session
  const cause = endingCause(endingFacts, useLanguage())
  useSeen(session)
  return (
    <Card aria-label={m.progress}>
      <div className="session-headline">
        <div className="session-summary">
          <p className="row session-state">
            <Status tone={tone} past={past}>
              {label}
            </Status>
            <Verdict session={session} />
            <YourTurn session={session} />
            {past && (
              <span className="muted small">
                <Age at={endingFacts?.at} />
              </span>
            )}
          </p>
          {isActive(session) && (
            <div className="session-now">
              {session.todos && (
                <p className="truncate">
                  <TodoLine session={session} />
                </p>
              )}
              <p className="muted truncate">
                <SessionNow session={session} underState />
              </p>
            </div>
          )}
          {past && cause && <p className="session-now muted wrap">{cause}</p>}
        </div>
        {session.context && <ContextFigure context={session.context} />}
        {lastMessage && (
          <section className="session-reply" aria-label={m.lastMessage}>
            <h2 className="muted small">{m.lastMessage}</h2>
            <Reply text={lastMessage} />
          </section>
        )}
      </div>
    </Card>
  )
}

function Todos({ todos, session }: { todos: Todo[]; session: SessionView }) {
  const m = useMessages(progressMessages)
  const { done, total } = session.todos ?? {
    done: todos.filter(({ status }) => status === 'done').length,
    total: todos.length,
  }
  const toneOf = ({ status }: Todo) => (status === 'active' && !isActive(session) ? 'paused' : TODO_TONES[status])
  return (
    <Card title={m.todos} note={`${done}/${total}`}>
      <div className="stack">
        <Meter value={done / total} tone={done === total ? 'ok' : 'working'} />
        <ScrollingList label={m.todos} className="session-todos">
          {todos.map((todo, index) => (
            <li key={index} data-status={todo.status}>
              <StatusMark tone={toneOf(todo)} label={m.todoStatus[todo.status]} past={todo.status === 'done'} />
              <span className="wrap">{todo.text}</span>
            </li>
          ))}
          {total > todos.length && <li className="muted">{m.moreTodos(total - todos.length)}</li>}
        </ScrollingList>
      </div>
    </Card>
  )
}

function ScrollingList({ label, className, children }: { label: string; className: string; children: ReactNode }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <ul className={`session-lines ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </ul>
  )
}

function ChangesCard({ changes, session }: { changes: Changes; session: SessionView }) {
  const m = useMessages(progressMessages)
  const { files, commits, totals, source, partial } = changes
  const notes = [totals.files === 0 && m.noChanges, source === 'tools' && m.onlyTools, partial && m.partial]
  return (
    <Card title={m.changes} note={<ChangesText session={session} />}>
      <div className="stack">
        {files.length > 0 && (
          <ScrollingList label={m.files(totals.files)} className="session-files">
            {files.map(({ path, from, status, added, removed }) => (
              <li key={path}>
                <Badge tone={FILE_TONES[status]}>{m.fileStatus[status]}</Badge>
                <span className="mono wrap">
                  {from && <span className="muted">{`${from} → `}</span>}
                  {path}
                </span>
                {added === null || removed === null ? (
                  <span className="muted small">{m.notCounted}</span>
                ) : (
                  <LineCounts added={added} removed={removed} />
                )}
              </li>
            ))}
            {totals.files > files.length && <li className="muted">{m.moreFiles(totals.files - files.length)}</li>}
          </ScrollingList>
        )}
        {commits.length > 0 && (
          <ScrollingList label={m.commitsTitle} className="session-commits">
            {commits.map(({ hash, subject }) => (
              <li key={hash}>
                <GitCommitHorizontal size={14} className="muted" aria-hidden />
                <span className="mono muted" title={hash}>
                  {hash.slice(0, 7)}
                </span>
                <span className="wrap">{subject}</span>
              </li>
            ))}
          </ScrollingList>
        )}
        {notes.some(Boolean) && <p className="muted small">{notes.filter(Boolean).join(' ')}</p>}
      </div>
    </Card>
  )
}

export function WorkCards({ session }: { session: SessionView }) {
  const work = useQuery('activity.work', { session: session.id }, { throttleMs: 500 }).data
  if (!work || (work.todos.length === 0 && !work.changes)) return null
  return (
    <div className="session-work">
      {work.todos.length > 0 && <Todos todos={work.todos} session={session} />}
      {work.changes && <ChangesCard changes={work.changes} session={session} />}
    </div>
  )
}
