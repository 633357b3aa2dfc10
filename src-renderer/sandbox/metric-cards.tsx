import type { ComponentProps, ReactNode } from 'react'
import type { Board } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sandboxMessages } from '#shared/messages/dashboard-sandbox'
import { errorRate, lossRate, lostCalls } from '#shared/outcome'
import { cacheHitRate, lossTone, totalTokens } from '../activity/figures'
import { useMessages } from '../store/language'
import { TimeChart } from '../ui/chart'
import { MISSING, useFormat } from '../ui/format'
import { Stat } from '../ui/stat'
import type { Tone } from '../ui/status'
import { Trend } from '../ui/trend'

export interface CardProps {
  board: Board
}

interface MetricProps extends CardProps {
  value: string
  unit?: string
  detail: ReactNode
  tone?: Tone
  trend: Omit<ComponentProps<typeof Trend>, 'frame'>
}

function Metric({ board, value, unit, detail, tone, trend }: MetricProps) {
  const shown = (
    <>
      {value}
      {unit && <small>{unit}</small>}
    </>
  )
  return (
    <div className="metric">
      <Stat value={shown} detail={detail} tone={tone} />
      <Trend frame={board} bars {...trend} />
    </div>
  )
}

const useWords = () => ({ m: useMessages(sandboxMessages), format: useFormat() })

export function LatencyCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { latency, series } = board
  const labels = { mean: m.mean, p50: 'p50', p95: 'p95', p99: 'p99', max: m.max }
  return (
    <>
      <div className="latency-figures">
        {(['mean', 'p50', 'p95', 'p99', 'max'] as const).map((name) => (
          <Stat key={name} label={labels[name]} value={format.duration(latency?.[name])} />
        ))}
      </div>
      <TimeChart
        label={m.cards.latency.title}
        frame={board}
        height={120}
        format={format.duration}
        series={[
          { label: 'p95', values: series.p95Ms },
          { label: 'p50', values: series.p50Ms, tone: 'idle' },
        ]}
      />
    </>
  )
}

export function LossCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { outcomes, series } = board
  return (
    <Metric
      board={board}
      value={format.percent(lossRate(outcomes))}
      tone={lossTone(lossRate(outcomes))}
      detail={m.ofCalls(format.number(lostCalls(outcomes)), format.number(board.calls))}
      trend={{
        values: series.lossRate,
        watched: series.calls,
        format: format.percent,
        tone: 'warning',
        max: 0.25,
      }}
    />
  )
}

export function ErrorsCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { outcomes, agentErrors } = board
  return (
    <Metric
      board={board}
      value={format.number(outcomes.failed)}
      tone={outcomes.failed + agentErrors > 0 ? 'critical' : undefined}
      detail={m.errorDetail(format.percent(errorRate(outcomes)), format.number(agentErrors))}
      trend={{ values: board.series.failed, format: format.number, tone: 'critical', max: 3 }}
    />
  )
}

export function CallRateCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { calls } = useMessages(activityMessages)
  return (
    <Metric
      board={board}
      value={format.number(board.callsPerMinute)}
      unit={m.perMinute}
      detail={`${calls} ${format.number(board.calls)}`}
      trend={{ values: board.series.calls, format: format.number }}
    />
  )
}

export function TokensCard({ board }: CardProps) {
  const format = useFormat()
  const m = useMessages(activityMessages)
  const { tokens } = board
  const detail = (
    <>
      <p>{`${m.tokenKinds.output} ${format.compact(tokens.output)} · ${m.cacheHit} ${format.percent(cacheHitRate(tokens))}`}</p>
      <p>{m.webSearch}</p>
    </>
  )
  return (
    <Metric
      board={board}
      value={format.compact(totalTokens(tokens))}
      detail={detail}
      trend={{ values: board.series.tokens, format: format.number }}
    />
  )
}

export function ThroughputCard({ board }: CardProps) {
  const { m, format } = useWords()
  return (
    <Metric
      board={board}
      value={format.bytes(board.bytesPerSecond)}
      unit={m.perSecond}
      detail={m.inOut(format.bytes(board.bytesIn), format.bytes(board.bytesOut))}
      trend={{ values: board.series.bytes, format: format.bytes }}
    />
  )
}

export function ExecCard({ board }: CardProps) {
  const { m, format } = useWords()
  return (
    <Metric
      board={board}
      value={format.duration(board.execMs)}
      detail={m.timedCalls(format.number(board.latency?.samples ?? 0))}
      trend={{ values: board.series.execMs, format: format.duration }}
    />
  )
}

function cpuTone(percent: number): Tone | undefined {
  if (percent >= 70) return 'critical'
  return percent >= 35 ? 'warning' : undefined
}

/** DSH samples its own load only while it works. */
const whyUnmeasured = ({ uptimeMs }: CardProps['board']) => (uptimeMs === null ? 'offline' : 'resting')

export function CpuCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { process } = board
  const percent = (value: number) => format.percent(value / 100)
  return (
    <Metric
      board={board}
      value={process ? percent(process.cpuPercent) : MISSING}
      tone={process ? cpuTone(process.cpuPercent) : undefined}
      detail={process ? m.cores(process.cores) : m[whyUnmeasured(board)]}
      trend={{ values: board.series.cpuPercent, format: percent, bars: false, max: 25 }}
    />
  )
}

export function MemoryCard({ board }: CardProps) {
  const { m, format } = useWords()
  const { process } = board
  return (
    <Metric
      board={board}
      value={format.bytes(process?.rssBytes)}
      detail={process ? m.heap(format.bytes(process.heapBytes)) : m[whyUnmeasured(board)]}
      trend={{ values: board.series.rssBytes, format: format.bytes, bars: false }}
    />
  )
}

export function BlockedCard({ board }: CardProps) {
  const format = useFormat()
  const { outcome } = useMessages(kitMessages)
  const { blocked, cancelled, timedOut } = board.outcomes
  return (
    <Metric
      board={board}
      value={format.number(blocked)}
      tone={blocked ? 'warning' : undefined}
      detail={`${outcome.cancelled} ${format.number(cancelled)} · ${outcome.timedOut} ${format.number(timedOut)}`}
      trend={{ values: board.series.blocked, format: format.number, tone: 'warning', max: 3 }}
    />
  )
}
