import { useState } from 'react'
import type { ReactNode } from 'react'
import type { CallView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { MISSING, useFormat } from '../ui/format'
import { OUTCOME_TONES, Status, StatusMark } from '../ui/status'
import { Table } from '../ui/table'
import { CallDialog } from './call-dialog'
import { useProjectName } from './project-name'
import { useSessionTitle } from './session'

interface CallTableProps {
  label: string
  calls: CallView[]
  /** Fewer columns, for a card. */
  brief?: boolean
  /** Each row names its session. */
  naming?: boolean
  maxHeight?: string
  empty: ReactNode
  onEndReached?(): void
}

export function CallTable({ calls, brief, naming = false, ...table }: CallTableProps) {
  const m = useMessages(activityMessages).call
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const activity = useMessages(activityMessages)
  const titleOf = useSessionTitle()
  const projectName = useProjectName()
  const [opened, setOpened] = useState<CallView>()

  function outcome(call: CallView) {
    const tone = OUTCOME_TONES[call.outcome]
    if (brief) return <StatusMark tone={tone} label={kit.outcome[call.outcome]} past />
    return (
      <Status tone={tone} past>
        {kit.outcome[call.outcome]}
      </Status>
    )
  }

  const summary = (call: CallView) => (
    <span className="mono" title={call.summary}>
      {call.summary}
      {call.error && <span className="muted"> → {call.error}</span>}
    </span>
  )
  function session({ session: id, sessionTitle: title, cwd }: CallView) {
    if (id === null || cwd === null) return MISSING
    const name = titleOf({ title, cwd })
    return (
      // The keyboard gets there from the call's dialog, so that the table is one stop for Tab.
      <a className="quiet-link" tabIndex={-1} href={hrefOf('sessions', { session: id })} title={`${name}\n${cwd}`}>
        {title && <span className="muted">{`${projectName(cwd)} · `}</span>}
        {name}
      </a>
    )
  }
  const time = (call: CallView) => (
    <time className="muted" title={format.full(call.at)}>
      {format.moment(call.at)}
    </time>
  )

  return (
    <>
      <Table
        {...table}
        rows={calls}
        rowKey={(call) => call.id}
        onOpen={setOpened}
        columns={[
          { header: m.outcome, quiet: brief, width: brief ? 36 : 112, cell: outcome },
          { header: m.time, width: 112, optional: true, cell: time },
          { header: m.tool, width: brief ? 76 : 110, cell: (call) => call.tool },
          { header: m.summary, cell: summary },
          naming && { header: activity.session, width: '21%', cell: session },
          !brief &&
            !naming && {
              header: m.bytes,
              width: 140,
              align: 'end',
              optional: true,
              cell: (call) => (
                <span className="muted">{`${format.bytes(call.bytesIn)} / ${format.bytes(call.bytesOut)}`}</span>
              ),
            },
          { header: m.latency, width: 92, align: 'end', cell: (call) => format.duration(call.latencyMs) },
        ]}
      />
      {opened && <CallDialog call={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}
