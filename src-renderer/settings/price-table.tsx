import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { SettingsView } from '#shared/api/settings'
import { MODEL_ALIASES } from '#shared/config/prices'
import type { PriceRow } from '#shared/config/prices'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { EmptyState, Notice } from '../ui/feedback'
import { MISSING } from '../ui/format'
import { Badge } from '../ui/status'
import { Table } from '../ui/table'
import { PRICE_KINDS, PriceDialog } from './price-dialog'
import type { PriceEntry } from './price-dialog'

/** The user's rows, then models in use that have no price, then the built-in rows. */
export function PriceTable({ view, builtIn }: { view: SettingsView; builtIn: PriceRow[] }) {
  const m = useMessages(settingsMessages).prices
  const kit = useMessages(kitMessages)
  const [editing, setEditing] = useState<PriceEntry>()
  const unpriced = useQuery('history.cost', {}, { topics: ['settings'] }).data?.total.cost.unpricedModels ?? []
  const { currency, table } = view.settings.prices
  // A row with a mistake is left out of the settings, so the others' places no longer match the file.
  const broken = view.problems.some(({ message }) => message.startsWith('prices.table'))
  const entries: PriceEntry[] = [
    ...table.map((row, index) => ({ row, index })),
    ...unpriced.map((model): PriceEntry => ({ row: { model } })),
    ...builtIn.map((row) => ({ row })),
  ].filter(({ row }) => (row.currency ?? currency) === currency)

  const name = ({ row, index }: PriceEntry) => (
    <span className="row">
      <span className="mono truncate" title={[row.model, ...(MODEL_ALIASES.get(row.model ?? '') ?? [])].join(', ')}>
        {row.model}
      </span>
      {index !== undefined && <Badge tone="info">{m.own}</Badge>}
      {row.output === undefined && <Badge tone="warning">{kit.unpriced}</Badge>}
      {row.peak && <Badge>{m.peak(row.peak.factor)}</Badge>}
    </span>
  )
  return (
    <>
      <div className="price-heading">
        {broken ? (
          <Notice tone="warning">{m.fixFile}</Notice>
        ) : (
          <>
            <span className="muted small">{`${m.unit} · ${currency}`}</span>
            <Button small icon={Plus} onClick={() => setEditing({ row: {} })}>
              {m.add}
            </Button>
          </>
        )}
      </div>
      <Table
        label={m.unit}
        rows={entries}
        rowKey={({ row, index }) => index ?? `${row.model} ${row.from} ${row.output}`}
        maxHeight={380}
        onOpen={broken ? undefined : setEditing}
        empty={<EmptyState title={m.empty}>{m.emptyHelp}</EmptyState>}
        columns={[
          { header: m.model, cell: name },
          {
            header: m.from,
            width: 96,
            cell: ({ row }) => <span className="muted">{row.from?.slice(0, 10) ?? m.always}</span>,
          },
          ...PRICE_KINDS.map((kind) => ({
            header: m[kind],
            width: 88,
            align: 'end' as const,
            cell: ({ row }: PriceEntry) => row[kind] ?? MISSING,
          })),
        ]}
      />
      {editing && <PriceDialog entry={editing} currency={currency} onClose={() => setEditing(undefined)} />}
    </>
  )
}
