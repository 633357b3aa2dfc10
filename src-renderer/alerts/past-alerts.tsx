import { useState } from 'react'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { DAY, HOUR } from '#shared/time'
import { useOfHere } from '../computers/label'
import { useMessages } from '../store/language'
import { usePaged } from '../store/query'
import { Dialog } from '../ui/dialog'
import { EmptyState, Loaded } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card, Facts } from '../ui/layout'
import { RangePicker } from '../ui/range-picker'
import { ShowLatest } from '../ui/show-latest'
import { alertTone, Status, StatusMark } from '../ui/status'
import { Table } from '../ui/table'
import type { Column } from '../ui/table'
import { AlertDetails } from './alert-details'

const RANGES = [HOUR, DAY, 7 * DAY, 30 * DAY]

export function PastAlerts() {
  const m = useMessages(alertsPageMessages)
  const ofHere = useOfHere()
  const format = useFormat()
  const [spanMs, setSpanMs] = useState(7 * DAY)
  const [shown, show] = useState<AlertView>()
  const query = { range: { spanMs }, resolvedOnly: true }
  const past = usePaged('history.alerts', query, { topics: ['alerts', 'history'], throttleMs: 1000 })
  const lasted = ({ raisedAt, resolvedAt }: AlertView) => format.span(resolvedAt && resolvedAt - raisedAt)
  const { columns: names } = m
  const columns: Column<AlertView>[] = [
    { header: names.severity, quiet: true, width: 36, cell: (alert) => <StatusMark tone={alertTone(alert)} past /> },
    { header: names.alert, cell: ({ title }) => title },
    { header: names.detail, optional: true, cell: ({ lines }) => <span className="muted">{lines[0]}</span> },
    { header: names.raised, width: 130, align: 'end', cell: ({ raisedAt }) => format.moment(raisedAt) },
    { header: names.lasted, width: 90, align: 'end', cell: lasted },
  ]

  return (
    <Card
      title={ofHere(m.past)}
      actions={
        <>
          <ShowLatest list={past} />
          <RangePicker value={spanMs} onChange={setSpanMs} ranges={RANGES} />
        </>
      }
      flush
    >
      <Loaded query={past}>
        {(rows) => (
          <Table
            key={past.listKey}
            label={m.past}
            columns={columns}
            rows={rows}
            rowKey={({ id }) => id}
            onOpen={show}
            maxHeight={440}
            onEndReached={past.loadMore}
            empty={<EmptyState title={m.noPast} />}
          />
        )}
      </Loaded>
      {shown && (
        <Dialog title={shown.title} onClose={() => show(undefined)}>
          <Facts
            items={[
              [names.severity, <Status key="severity" tone={shown.severity} past />],
              [names.raised, format.full(shown.raisedAt)],
              [m.resolved, format.full(shown.resolvedAt)],
              shown.acknowledgedAt !== null && [m.acknowledged, format.full(shown.acknowledgedAt)],
            ]}
          />
          <AlertDetails alert={shown} />
        </Dialog>
      )}
    </Card>
  )
}
