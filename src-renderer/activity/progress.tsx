/** How a session's work is going, in pieces that the popup, the list and the session's page share. */
import type { SessionView } from '#shared/api/activity'
import type { ContextUse } from '#shared/api/progress'
import { progressMessages } from '#shared/messages/progress'
import { todoLine } from '#shared/progress-text'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { Meter, Stat } from '../ui/stat'
import { Badge } from '../ui/status'
import { Elapsed } from '../ui/time'
import './progress.css'

/** DSH compacts at four fifths of the window. */
const NEARLY_FULL = 0.75

export { endingTone } from '#shared/progress-text'

/** Some words, and how long they have been true. */
export function Timed({ text, since, title = text }: { text: string; since?: number; title?: string }) {
  return (
    <span className="progress-line">
      <span className="truncate" title={title}>
        {text}
      </span>
      {since !== undefined && (
        <span>
          {' · '}
          <Elapsed since={since} />
        </span>
      )}
    </span>
  )
}

/** "3/5 · Run the integration tests · 4 min". Nothing for a session with no to-dos. */
export function TodoLine({ session }: { session: SessionView }) {
  const m = useMessages(progressMessages)
  const line = todoLine(session)
  if (!line || !session.todos) return null
  return <Timed {...line} title={`${m.todosDone(session.todos.done, session.todos.total)}\n${line.text}`} />
}

export function YourTurn({ session }: { session: SessionView }) {
  const m = useMessages(progressMessages)
  return session.yourTurn && !session.lost ? <Badge tone="waiting">{m.yourTurn}</Badge> : null
}

const contextShare = ({ used, window }: ContextUse): number | null => (window ? used / window : null)

export function ContextMeter({ context }: { context: ContextUse }) {
  const share = contextShare(context)
  return share === null ? null : <Meter value={share} tone={share >= NEARLY_FULL ? 'warning' : 'working'} />
}

export function ContextFigure({ context }: { context: ContextUse }) {
  const m = useMessages(progressMessages)
  const format = useFormat()
  const share = contextShare(context)
  const used = format.compact(context.used)
  const tokens = share !== null && m.contextOf(used, format.compact(context.window))
  const detail = (
    <>
      {[tokens, m.compactions(context.compactions)].filter(Boolean).join(' · ')}
      <ContextMeter context={context} />
    </>
  )
  return <Stat label={m.context} value={share === null ? used : format.wholePercent(share)} detail={detail} />
}

/** "context 76%", or with `bare` the figure alone. Its tooltip has the tokens and the compactions. */
export function ContextText({ session: { context }, bare }: { session: SessionView; bare?: boolean }) {
  const m = useMessages(progressMessages)
  const format = useFormat()
  if (!context) return null
  const share = contextShare(context)
  const used = format.compact(context.used)
  const amount = share === null ? used : format.wholePercent(share)
  const tokens = share === null ? used : m.contextOf(used, format.compact(context.window))
  return (
    <span className="context-text" title={`${m.labelled(m.context, tokens)} · ${m.compactions(context.compactions)}`}>
      {bare ? amount : m.contextShort(amount)}
      {context.compactions > 0 && <span className="muted">{` ↻${context.compactions}`}</span>}
    </span>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  const m = useMessages(progressMessages)
  const format = useFormat()
  return (
    <span className="line-counts" title={m.linesChanged(added, removed)}>
      <span data-tone={added ? 'ok' : undefined}>+{format.number(added)}</span>{' '}
      <span data-tone={removed ? 'critical' : undefined}>−{format.number(removed)}</span>
    </span>
  )
}

export const hasChanges = ({ changes }: SessionView): boolean => !!changes && changes.files + changes.commits > 0

/** "3 files +120 −8 · 2 commits". Nothing while nothing has changed. */
export function ChangesText({ session }: { session: SessionView }) {
  const m = useMessages(progressMessages)
  const { changes } = session
  if (!changes || !hasChanges(session)) return null
  return (
    <span>
      {m.files(changes.files)} <LineCounts {...changes} />
      {changes.commits > 0 && ` · ${m.commits(changes.commits)}`}
    </span>
  )
}
