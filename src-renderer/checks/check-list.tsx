import { SearchX } from 'lucide-react'
import { useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import type { CheckState } from '#shared/checks/status'
import { shortName } from '#shared/checks/units'
import { alertMessages } from '#shared/messages/alerts'
import { checksFormMessages } from '#shared/messages/checks-form'
import { checksPageMessages } from '#shared/messages/checks-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { useProjectName } from '../activity/project-name'
import { ComputerLabel, onOwnComputers, useUnknownSince } from '../computers/label'
import { useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/feedback'
import { SearchInput, Segmented } from '../ui/form'
import { MISSING, useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { Menu } from '../ui/menu'
import { Badge, CHECK_TONES, StatusMark } from '../ui/status'
import { type Column, Table } from '../ui/table'
import { Age } from '../ui/time'
import { type Open, useCheckActions } from './actions'
import { byUrgency, STATES } from './order'
import type { PastDay } from './past-day'
import { fullKey } from './place'
import { RecentBar } from './state-bar'
import { headlinesOf, showRule, showValue } from './values'

const byName = new Intl.Collator(undefined, { numeric: true }).compare

function matches(check: CheckDetail, words: string[]): boolean {
  const { id, kind, target, description, workspace, host, reasons, computer } = check
  const text = [id, kind, target, description, workspace, host, computer, ...reasons].join(' ').toLowerCase()
  return words.every((word) => text.includes(word))
}

function Name({ check }: { check: CheckDetail }) {
  const projectName = useProjectName()
  const [m, kit] = [useMessages(checksPageMessages), useMessages(kitMessages)]
  const [kind] = useMessages(checksFormMessages).kinds[check.kind]
  return (
    <div className="row">
      <StatusMark tone={CHECK_TONES[check.state]} label={kit.checkState[check.state]} size={16} />
      <div className="grow">
        <div className="row check-name">
          <b className="truncate" title={check.id}>
            {check.id}
          </b>
          <ComputerLabel />
          {check.source === 'builtIn' && <Badge>{m.builtIn}</Badge>}
          {check.unstable && <Badge tone="warning">{m.unstable}</Badge>}
        </div>
        <p className="muted small truncate" title={check.target}>
          {[
            check.workspace && projectName(check.workspace),
            !(check.target.startsWith(check.kind) && check.target.includes('://')) && kind,
            check.target !== check.kind && check.target,
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </div>
    </div>
  )
}

function Reading({ check }: { check: CheckDetail }) {
  const [m, kit, format] = [useMessages(checksPageMessages), useMessages(kitMessages), useFormat()]
  const { semicolon } = useMessages(alertMessages)
  const unknown = useUnknownSince()
  if (unknown) return <span className="muted">{unknown}</span>
  if (check.state === 'disabled') return <span className="muted">{kit.checkState.disabled}</span>
  if (check.reasons.length > 0) {
    return (
      <p className="check-reading toned" data-tone={CHECK_TONES[check.state]} title={check.reasons.join('\n')}>
        {check.reasons.join(semicolon)}
      </p>
    )
  }
  return (
    <p className="check-reading">
      {headlinesOf(check).map(({ path, value, rule }) => (
        <span key={path} title={path}>
          <span className="muted">{shortName(path)}</span> {showValue(path, value, format)}
          {(rule?.min ?? rule?.max) !== undefined && rule && (
            <span className="muted"> ({showRule(path, rule, format, m)})</span>
          )}
        </span>
      ))}
    </p>
  )
}

function Latency({ check: { link, lost } }: { check: CheckDetail }) {
  const [m, format] = [useMessages(checksPageMessages), useFormat()]
  if (!link || lost) return <span className="muted">{MISSING}</span>
  return (
    <>
      {format.duration(link.latencyMs)}
      {link.loss > 0 && (
        <p className="small toned" data-tone="warning">
          {m.lost(format.wholePercent(link.loss))}
        </p>
      )}
    </>
  )
}

function RowMenu({ check, open }: { check: CheckDetail; open: Open }) {
  return <Menu label={useMessages(checksPageMessages).actionsFor(check.id)} items={useCheckActions(check, open)} />
}

interface CheckListProps {
  checks: CheckDetail[]
  past: PastDay
  selected: string | null
  onSelect(check: CheckDetail): void
  open: Open
}

export function CheckList({ checks, past, selected, onSelect, open }: CheckListProps) {
  const [m, kit, format] = [useMessages(checksPageMessages), useMessages(kitMessages), useFormat()]
  const isMerged = useIsMerged()
  const [search, setSearch] = useState('')
  const [state, setState] = useState<CheckState | 'all'>('all')
  const words = search.toLowerCase().split(/\s+/)
  const rows = checks
    .filter((check) => (state === 'all' || check.state === state) && matches(check, words))
    .sort((a, b) => byUrgency(a, b) || byName(a.id, b.id))

  const columns: Column<CheckDetail>[] = [
    { header: m.columns.check, width: isMerged ? '32%' : '25%', cell: (check) => <Name check={check} /> },
    { header: m.columns.reading, cell: (check) => <Reading check={check} /> },
    {
      header: m.columns.recent,
      width: 136,
      optional: true,
      cell: (check) => (
        <div data-stale={check.lost || undefined}>
          <RecentBar live={check.recent} stored={past.get(fullKey(check))?.recent} />
        </div>
      ),
    },
    {
      header: m.columns.uptime,
      width: 96,
      align: 'end',
      cell: (check) => format.percent(past.get(fullKey(check))?.uptime),
    },
    { header: m.columns.latency, width: 84, align: 'end', optional: true, cell: (check) => <Latency check={check} /> },
    { header: m.columns.age, width: 88, align: 'end', cell: (check) => <Age at={check.observedAt} /> },
    { header: m.columns.actions, width: 46, quiet: true, cell: (check) => <RowMenu check={check} open={open} /> },
  ]
  const options = [
    { value: 'all' as const, label: m.all },
    ...STATES.map((value) => ({ value, label: kit.checkState[value] })),
  ]
  function showAll() {
    setSearch('')
    setState('all')
  }

  return (
    <Card flush className="check-list">
      <div className="card-header">
        <Segmented label={m.filter} value={state} options={options} onChange={setState} />
        <div className="card-actions">
          <SearchInput label={m.search} value={search} onChange={setSearch} />
        </div>
      </div>
      <Table<CheckDetail>
        label={m.columns.check}
        columns={onOwnComputers(columns)}
        rows={rows}
        rowKey={fullKey}
        onOpen={onSelect}
        selected={selected}
        maxHeight="max(320px, 100vh - 232px)"
        empty={
          <EmptyState icon={SearchX} title={m.noMatch} action={<Button onClick={showAll}>{m.clearFilter}</Button>} />
        }
      />
    </Card>
  )
}
