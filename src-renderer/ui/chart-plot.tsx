import { memo } from 'react'
import { Area, Bar, CartesianGrid, ComposedChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts'
import { DAY } from '#shared/time'
import type { TimeChartProps } from './chart'
import { MISSING, useFormat } from './format'
import type { Tone } from './status'
import { endOf, startOf, stepLabel, timeTicks } from './time-axis'

type Row = { t: number } & Record<`v${number}`, number | null | undefined>

const TICK = { fill: 'var(--text-3)', fontSize: 11 }
const colourOf = (tone: Tone = 'working') => `var(--${tone})`

function Plot({ chart }: { chart: TimeChartProps }) {
  const { label, frame, series, format, thresholds = [], max, syncId } = chart
  const formats = useFormat()
  const from = startOf(frame)
  const to = endOf(frame)
  const rows = frame.t.map((t, step): Row => ({
    t: t + frame.stepMs / 2,
    ...Object.fromEntries(series.map(({ values }, index) => [`v${index}`, values[step] ?? null])),
  }))
  const axis = timeTicks(from, to, 7, formats, frame.stepMs)
  // A date names a whole step, so it goes under its middle.
  const tickShift = frame.stepMs === DAY ? DAY / 2 : 0

  // Above a line near the top, its label would be cut off.
  const labelPlace = (value: number) => (max && value > 0.8 * max ? 'insideTopRight' : 'insideBottomRight')

  function readout({ label: at }: { label?: unknown }) {
    const step = rows.findIndex(({ t }) => t === at)
    const row = rows[step]
    if (!row) return null
    return (
      <div className="readout">
        <p className="muted">{stepLabel(frame, step, formats)}</p>
        {series.map(({ label, tone = 'working' }, index) => {
          const value = row[`v${index}`]
          return (
            <p key={label} className="legend">
              <span data-tone={tone}>{label}</span>
              <b>{value == null ? MISSING : format(value)}</b>
            </p>
          )
        })}
      </div>
    )
  }

  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={rows}
      aria-label={label}
      syncId={syncId}
      syncMethod="value"
      margin={{ top: 8, right: 6, bottom: 0, left: 0 }}
      barCategoryGap="12%"
    >
      <CartesianGrid vertical={false} stroke="var(--line-soft)" />
      <XAxis
        dataKey="t"
        type="number"
        domain={[from, to]}
        allowDataOverflow
        ticks={axis.ticks.map((at) => at + tickShift).filter((at) => at <= to)}
        tickFormatter={(at: number) => axis.label(at - tickShift)}
        minTickGap={16}
        tick={TICK}
        tickLine={false}
        axisLine={{ stroke: 'var(--line)' }}
        height={22}
      />
      <YAxis
        domain={[0, max ?? 'auto']}

        tickCount={4}
        ticks={chart.ticks}
        tickFormatter={(value: number) => format(value)}
        tick={TICK}
        tickLine={false}
        axisLine={false}
        width={syncId && !chart.ticks ? 62 : 'auto'}
      />
      {series.map(({ label, tone, kind }, index) => {
        const key = `v${index}` as const
        const common = { dataKey: key, name: label, fill: colourOf(tone), isAnimationActive: false }
        if (kind === 'bar') return <Bar key={key} {...common} stackId="bars" maxBarSize={18} />
        const alone = (at: number) =>
          rows[at]?.[key] != null && rows[at - 1]?.[key] == null && rows[at + 1]?.[key] == null
        return (
          <Area
            key={key}
            {...common}
            type={kind === 'step' ? 'stepAfter' : 'linear'}
            stroke={colourOf(tone)}
            strokeWidth={1.5}
            strokeLinejoin="round"
            fillOpacity={(kind ?? (index ? 'line' : 'area')) === 'area' ? 0.12 : 0}
            activeDot={{ r: 3, stroke: 'var(--surface)' }}
            // A reading between two gaps has no line to show it.
            dot={
              rows.some((_, at) => alone(at)) &&
              (({ cx, cy, index: at }) =>
                alone(at) ? <circle key={at} cx={cx} cy={cy} r={1.6} fill={colourOf(tone)} /> : null)
            }
          />
        )
      })}
      {thresholds.map(({ value, label, tone = 'warning' }, index) => (
        <ReferenceLine
          key={index}
          y={value}
          ifOverflow="extendDomain"
          stroke={colourOf(tone)}
          strokeDasharray="4 4"
          label={label ? { value: label, position: labelPlace(value), ...TICK } : undefined}
        />
      ))}
      <Tooltip content={readout} filterNull={false} isAnimationActive={false} cursor={{ stroke: 'var(--text-3)' }} />
    </ComposedChart>
  )
}

export default memo(Plot)
