import { Coins } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Frame, Spending } from '#shared/api/activity'
import type { CostReport } from '#shared/api/history'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { DAY, MINUTE } from '#shared/time'
import { cacheHitRate, totalTokens } from '../activity/figures'
import { useProjectName } from '../activity/project-name'
import { CostText, useSessionTitle } from '../activity/session'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf } from '../store/route'
import { TimeChart } from '../ui/chart'
import { EmptyState, Loaded, Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card, Grid } from '../ui/layout'
import { Meter, Stat, StatStrip } from '../ui/stat'
import { Table } from '../ui/table'

const localMidnight = (day: string) => new Date(`${day}T00:00`).getTime()

function frameOf(days: CostReport['days']): Frame {
  const t = days.map(({ day }) => localMidnight(day))
  return { t, stepMs: DAY, from: t[0] ?? 0, to: (t.at(-1) ?? 0) + DAY }
}

interface BreakdownProps {
  title: string
  heading: string
  rows: (Spending & { key: string; name: ReactNode })[]
}

function Breakdown({ title, heading, rows }: BreakdownProps) {
  const m = useMessages(sessionsMessages)
  const activity = useMessages(activityMessages)
  const format = useFormat()
  const most = Math.max(...rows.map(({ cost }) => cost.amount ?? 0)) || 1
  return (
    <Card title={title} flush>
      <Table
        label={title}
        rows={rows}
        rowKey={({ key }) => key}
        maxHeight={270}
        columns={[
          { header: heading, cell: ({ name }) => name },
          {
            header: m.share,
            quiet: true,
            width: '18%',
            cell: ({ cost }) => <Meter value={(cost.amount ?? 0) / most} />,
          },
          {
            header: activity.tokens,
            width: 76,
            align: 'end',
            cell: ({ tokens }) => format.compact(totalTokens(tokens)),
          },
          { header: activity.cost, width: 92, align: 'end', cell: ({ cost }) => <CostText cost={cost} /> },
        ]}
      />
    </Card>
  )
}

function Report({ report: { total, days, projects, sessions, models } }: { report: CostReport }) {
  const projectName = useProjectName()
  const m = useMessages(sessionsMessages)
  const activity = useMessages(activityMessages)
  const format = useFormat()
  const titleOf = useSessionTitle()
  const { amount, currency, unpricedModels } = total.cost
  if (totalTokens(total.tokens) === 0) return <EmptyState icon={Coins} title={m.noUsage} />

  const money = (value: number | null) => format.money(value, currency)
  const editPrices = (
    <a className="button" data-small href={hrefOf('settings', { section: 'prices' })}>
      {m.editPrices}
    </a>
  )
  const usedDays = days.filter(({ tokens }) => totalTokens(tokens) > 0)
  return (
    <>
      {unpricedModels.length > 0 && <Notice tone="info">{activity.noPrice(unpricedModels.join(', '))}</Notice>}
      <StatStrip>
        <Stat label={activity.cost} value={<CostText cost={total.cost} />} detail={activity.estimate} />
        <Stat
          label={m.dailyMean}
          value={money(amount && amount / usedDays.length)}
          detail={m.daysUsed(usedDays.length)}
        />
        <Stat
          label={activity.tokens}
          value={format.compact(totalTokens(total.tokens))}
          detail={m.outputCount(format.compact(total.tokens.output))}
        />
        <Stat label={activity.cacheHit} value={format.percent(cacheHitRate(total.tokens))} detail={m.ofInput} />
      </StatStrip>
      <Card title={m.perDay} note={activity.webSearch} actions={editPrices}>
        <TimeChart
          label={m.perDay}
          frame={frameOf(days)}
          format={money}
          series={[{ label: activity.cost, kind: 'bar', values: days.map(({ cost }) => cost.amount) }]}
        />
      </Card>
      <Grid min={420}>
        <Breakdown
          title={m.byProject}
          heading={m.project}
          rows={projects.map((row) => ({
            ...row,
            key: row.cwd,
            name: <span title={row.cwd}>{projectName(row.cwd)}</span>,
          }))}
        />
        <Breakdown
          title={m.byModel}
          heading={m.model}
          rows={models.map((row) => ({ ...row, key: row.model, name: row.model }))}
        />
      </Grid>
      <Grid min={420}>
        <Breakdown
          title={m.bySession}
          heading={activity.session}
          rows={sessions.map((row) => ({
            ...row,
            key: row.id,
            name: (
              <a className="quiet-link" href={hrefOf('sessions', { session: row.id })}>
                {titleOf(row)}
              </a>
            ),
          }))}
        />
        <Breakdown
          title={m.byDay}
          heading={m.day}
          rows={usedDays
            .toReversed()
            .map((row) => ({ ...row, key: row.day, name: format.date(localMidnight(row.day)) }))}
        />
      </Grid>
    </>
  )
}

export function CostView({ spanMs }: { spanMs: number }) {
  const report = useQuery(
    'history.cost',
    { days: spanMs / DAY },
    { topics: ['activity', 'settings'], throttleMs: 2000, pollMs: MINUTE },
  )
  return <Loaded query={report}>{(data) => <Report report={data} />}</Loaded>
}
