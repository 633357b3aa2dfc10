import type { ReactNode } from 'react'
import type { SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { progressMessages } from '#shared/messages/progress'
import { finishedCalls } from '#shared/outcome'
import { keyOf } from '#shared/placed'
import { totalTokens } from '../activity/figures'
import { ChangesText, ContextMeter, ContextText, hasChanges, TodoLine, YourTurn } from '../activity/progress'
import { useProjectName } from '../activity/project-name'
import { CostText, isActive, SessionMark, SessionNow, useSessionTitle, Verdict } from '../activity/session'
import { ComputerLabel, onOwnComputers } from '../computers/label'
import { useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { setRouteParams } from '../store/route'
import { MISSING, useFormat } from '../ui/format'
import { useHeldRows } from '../ui/held-rows'
import { Badge } from '../ui/status'
import { Table } from '../ui/table'
import { SessionCommands } from './commands'

export type SessionRow = SessionView & { subagents?: number }

interface SessionTableProps {
  label: string
  sessions: SessionRow[]
  maxHeight: string
  empty?: ReactNode
  onEndReached?(): void
}

export function SessionTable({ sessions, ...table }: SessionTableProps) {
  const projectName = useProjectName()
  const m = useMessages(sessionsMessages)
  const activity = useMessages(activityMessages)
  const progress = useMessages(progressMessages)
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const isMerged = useIsMerged()
  const titleOf = useSessionTitle()
  const [rows, ref] = useHeldRows(sessions, keyOf)

  const name = (session: SessionRow) => (
    <div className="session-name">
      <SessionMark session={session} />
      <div className="row">
        <span className="truncate" title={titleOf(session)}>
          {titleOf(session)}
        </span>
        <Verdict session={session} />
        <YourTurn session={session} />
        {session.todos && !isActive(session) && (
          <Badge>
            <TodoLine session={session} />
          </Badge>
        )}
        {!!session.subagents && <Badge>{m.subagentCount(session.subagents)}</Badge>}
      </div>
      {session.todos && isActive(session) && (
        <p className="small truncate">
          <TodoLine session={session} />
        </p>
      )}
      <p className="muted small truncate">
        <SessionNow session={session} />
      </p>
    </div>
  )
  const project = (session: SessionRow) => (
    <>
      <p className="row">
        <ComputerLabel />
        <span className="truncate" title={session.cwd}>
          {projectName(session.cwd)}
        </span>
      </p>
      <p className="muted small truncate">{hasChanges(session) ? <ChangesText session={session} /> : session.model}</p>
    </>
  )
  const context = (session: SessionRow) =>
    session.context ? (
      <span className="session-context">
        <ContextText session={session} bare />
        <ContextMeter context={session.context} />
      </span>
    ) : (
      MISSING
    )
  const number = { align: 'end', optional: true, width: 64 } as const

  return (
    <div ref={ref}>
      <Table
        {...table}
        rows={rows.flatMap(({ row, isGone }) => (isGone ? [] : row))}
        rowKey={keyOf}
        onOpen={({ id, computer }) => setRouteParams({ session: id, ...(computer && { computer }) })}
        columns={onOwnComputers<SessionRow>([
          { header: activity.session, cell: name },
          { header: m.project, width: isMerged ? '25%' : '20%', cell: project },
          { header: progress.context, width: 80, align: 'end', cell: context },
          { ...number, header: activity.calls, cell: ({ outcomes }) => format.number(finishedCalls(outcomes)) },
          { ...number, header: kit.outcome.failed, cell: ({ outcomes }) => format.number(outcomes.failed) },
          {
            ...number,
            header: activity.tokens,
            cell: ({ tokens }) => format.compact(totalTokens(tokens)),
          },
          { header: activity.cost, width: 84, align: 'end', cell: ({ cost }) => <CostText cost={cost} /> },
          {
            header: m.actions,
            quiet: true,
            width: 76,
            align: 'end',
            cell: (session) => <SessionCommands session={session} brief />,
          },
        ])}
      />
    </div>
  )
}
