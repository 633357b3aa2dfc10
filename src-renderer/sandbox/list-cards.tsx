import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sandboxMessages } from '#shared/messages/dashboard-sandbox'
import { CallTable } from '../activity/call-table'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { Meter, Stat } from '../ui/stat'
import { Status } from '../ui/status'
import { Table } from '../ui/table'
import { Age } from '../ui/time'
import type { CardProps } from './metric-cards'

const ROWS = 10
const RUNNING_ROWS = 3

const Nothing = ({ children }: { children: string }) => <p className="board-nothing muted">{children}</p>

export function InFlightCard({ board: { inFlight, inFlightCount, recent } }: CardProps) {
  const m = useMessages(sandboxMessages)
  const { waitingFor } = useMessages(activityMessages)
  const running = (
    <ul>
      {inFlight.slice(0, RUNNING_ROWS).map(({ tool, summary, waitsFor }, index) => (
        <li key={index} className="truncate" title={summary}>
          {waitsFor && (
            <span className="toned" data-tone="waiting">
              {waitingFor[waitsFor]}
            </span>
          )}
          {waitsFor !== 'question' && <b>{`${tool} `}</b>}
          {summary}
        </li>
      ))}
      {inFlightCount > RUNNING_ROWS && <li>{m.moreInFlight(inFlightCount - RUNNING_ROWS)}</li>}
    </ul>
  )
  const resting = (
    <>
      <p>{m.nothingRunning}</p>
      {recent[0] && (
        <p>
          {m.lastCall} <Age at={recent[0].at} />
        </p>
      )}
    </>
  )
  return <Stat value={inFlightCount} detail={inFlightCount ? running : resting} />
}

export function ToolsCard({ board: { tools } }: CardProps) {
  const m = useMessages(sandboxMessages)
  const activity = useMessages(activityMessages)
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const most = tools[0]?.calls ?? 1
  const count = (value: number) => <span className={value ? undefined : 'muted'}>{format.number(value)}</span>
  return (
    <Table
      label={m.cards.tools.title}
      rows={tools.slice(0, ROWS)}
      rowKey={(tool) => tool.name}
      empty={<Nothing>{kit.noData}</Nothing>}
      columns={[
        { header: activity.call.tool, width: '24%', cell: (tool) => <span title={tool.name}>{tool.name}</span> },
        { header: m.share, quiet: true, cell: (tool) => <Meter value={tool.calls / most} /> },
        { header: activity.calls, width: 66, align: 'end', cell: (tool) => count(tool.calls) },
        { header: kit.outcome.failed, width: 60, align: 'end', cell: (tool) => count(tool.failed) },
        { header: m.lost, width: 54, align: 'end', cell: (tool) => count(tool.lost) },
        { header: m.mean, width: 92, align: 'end', cell: (tool) => format.duration(tool.meanMs) },
      ]}
    />
  )
}

export function ErrorCodesCard({ board: { errorCodes, blockCodes } }: CardProps) {
  const m = useMessages(sandboxMessages)
  const activity = useMessages(activityMessages)
  const format = useFormat()
  const rows = [
    ...errorCodes.map((row) => ({ ...row, tone: 'critical' as const })),
    ...blockCodes.map((row) => ({ ...row, tone: 'warning' as const })),
  ].sort((a, b) => b.count - a.count)
  const most = rows[0]?.count ?? 1
  return (
    <Table
      label={m.cards.errorcodes.title}
      rows={rows.slice(0, ROWS)}
      rowKey={({ tone, code }) => `${tone} ${code}`}
      empty={<Nothing>{m.noErrors}</Nothing>}
      columns={[
        { header: activity.call.code, width: '55%', cell: ({ tone, code }) => <Status tone={tone}>{code}</Status> },
        { header: m.share, quiet: true, cell: ({ count, tone }) => <Meter value={count / most} tone={tone} /> },
        { header: m.count, width: 72, align: 'end', cell: ({ count }) => format.number(count) },
      ]}
    />
  )
}

export function EventsCard({ board }: CardProps) {
  const m = useMessages(sandboxMessages)
  const calls = board.recent.slice(0, ROWS)
  return <CallTable label={m.cards.events.title} calls={calls} brief empty={<Nothing>{m.noCalls}</Nothing>} />
}
