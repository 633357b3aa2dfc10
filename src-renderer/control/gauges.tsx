import type { ReactNode } from 'react'
import type { ControlHistory } from '#shared/api/history'
import { controlPageMessages } from '#shared/messages/control-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { GEARS } from '#shared/control'

import type { ControlState } from '#shared/wire/control-events'
import { useMessages } from '../store/language'
import { TimeChart } from '../ui/chart'
import type { Series, TimeChartProps } from '../ui/chart'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { GEAR_TONES, StatusMark } from '../ui/status'
import { Trend } from '../ui/trend'
import { Dial } from './dial'
import type { DialProps } from './dial'

const HEALTH_POOR = 40
const HEALTH_GOOD = 70
const ENTROPY_SCALE_BITS = 3
const CHART_HEIGHT = 116
const TREND_HEIGHT = 40

interface GaugeProps extends DialProps {
  history: ControlHistory | undefined
  read(state: ControlState): number | null
  chart: Pick<TimeChartProps, 'format' | 'thresholds' | 'max' | 'ticks'> & Pick<Series, 'kind'>
  small?: boolean
  children: ReactNode
}

function Gauge({ history, read, chart: { kind, ...chart }, small, children, ...dial }: GaugeProps) {
  const m = useMessages(controlPageMessages)
  const { label, tone } = dial
  const values = history?.states.map((state) => state && read(state)) ?? []
  return (
    <Card
      title={label}
      className={small ? 'gauge gauge-small' : 'gauge'}
      actions={(tone === 'warning' || tone === 'critical') && <StatusMark tone={tone} />}
    >
      <Dial {...dial} />
      <p className="gauge-meaning">{children}</p>
      <div className="gauge-past" style={{ height: small ? TREND_HEIGHT : CHART_HEIGHT }}>
        {history && small && <Trend frame={history} values={values} format={chart.format} max={chart.max} />}
        {history && !small && (
          <TimeChart
            label={m.overTime(label)}
            frame={history}
            series={[{ label, kind, values }]}
            height={CHART_HEIGHT}
            syncId="control"
            {...chart}
          />
        )}
      </div>
    </Card>
  )
}

interface GaugesProps {
  state: ControlState
  history: ControlHistory | undefined
}

export function MainGauges({ state, history }: GaugesProps) {
  const { wholePercent } = useFormat()
  const m = useMessages(controlPageMessages)
  const gearNames = useMessages(kitMessages).gear
  const { pHat, gear, health, streak, pinned } = state
  const { escalateAt, deescalateAt } = state.thresholds
  return (
    <div className="gauges">
      <Gauge
        label={m.failureRate}
        share={pHat}
        value={wholePercent(pHat)}
        unit={state.diverging ? m.streak(streak) : m.smoothed}
        tone={pHat >= escalateAt ? 'critical' : state.diverging ? 'warning' : pHat > deescalateAt ? 'working' : 'ok'}
        zones={[
          { to: deescalateAt, tone: 'ok' },
          { to: escalateAt, tone: 'idle' },
          { to: 1, tone: 'critical' },
        ]}
        marks={[deescalateAt, escalateAt].map((at) => ({ at, label: wholePercent(at) }))}
        history={history}
        read={(past) => past.pHat}
        chart={{
          format: wholePercent,
          max: 1,
          ticks: [0, 0.5, 1],
          thresholds: [
            { value: escalateAt, tone: 'critical' },
            { value: deescalateAt, tone: 'ok' },
          ],
        }}
      >
        {m.failureRateHint(wholePercent(escalateAt), wholePercent(deescalateAt))}
      </Gauge>
      <Gauge
        label={m.gear}
        stepped
        share={(GEARS.indexOf(gear) + 0.5) / GEARS.length}
        value={gearNames[gear]}
        unit={pinned ? m.held : m.automatic}
        tone={GEAR_TONES[gear]}
        zones={GEARS.map((each, index) => ({ to: (index + 1) / GEARS.length, tone: GEAR_TONES[each] }))}
        history={history}
        read={(past) => GEARS.indexOf(past.gear)}
        chart={{ format: (index) => gearNames[GEARS[index] ?? gear], max: 2, ticks: [0, 1, 2], kind: 'step' }}
      >
        {pinned ? m.pinnedHint : m.gearHint[gear]}
      </Gauge>
      <Gauge
        label={m.health}
        share={health / 100}
        value={String(health)}
        unit={m.outOf100}
        tone={health < HEALTH_POOR ? 'critical' : health < HEALTH_GOOD ? 'warning' : 'ok'}
        zones={[
          { to: HEALTH_POOR / 100, tone: 'critical' },
          { to: HEALTH_GOOD / 100, tone: 'warning' },
          { to: 1, tone: 'ok' },
        ]}
        marks={[HEALTH_POOR, HEALTH_GOOD].map((score) => ({ at: score / 100, label: String(score) }))}
        history={history}
        read={(past) => past.health}
        chart={{ format: String, max: 100, ticks: [0, 50, 100] }}
      >
        {m.healthHint}
      </Gauge>
    </div>
  )
}

/** A scale that is plain up to a threshold and marked beyond it. */
const beyond = (at: number): DialProps['zones'] => [
  { to: at, tone: 'idle' },
  { to: 1, tone: 'warning' },
]

export function SmallGauges({ state, history }: GaugesProps) {
  const m = useMessages(controlPageMessages)
  const format = useFormat()
  const { valve, gear, entropy, oscillation, redundancy } = state
  const { oscillationRatio, entropyWarnAt } = state.thresholds
  const valveScale = 2 * Math.max(1, valve.limit)
  const common = { history, small: true }
  return (
    <div className="gauges-small">
      <Gauge
        {...common}
        label={m.valve}
        share={valve.calls / valveScale}
        value={`${valve.calls} / ${valve.limit}`}
        unit={m.callsInStep}
        tone={valve.calls > valve.limit && gear !== 'fast' ? 'warning' : 'working'}
        zones={beyond(0.5)}
        read={(past) => past.valve.calls}
        chart={{ format: String, max: valve.limit }}
      >
        {m.valveHint[gear === 'fast' ? 'shows' : valve.enforced ? 'refuses' : 'advises']}
      </Gauge>
      <Gauge
        {...common}
        label={m.entropy}
        share={entropy === null ? null : entropy / ENTROPY_SCALE_BITS}
        value={entropy?.toFixed(2) ?? format.number(null)}
        unit={entropy === null ? m.tooFew : m.bits}
        tone={state.lowEntropy ? 'idle' : 'working'}
        zones={[
          { to: Math.min(1, entropyWarnAt / ENTROPY_SCALE_BITS), tone: 'warning' },
          { to: 1, tone: 'idle' },
        ]}
        read={(past) => past.entropy}
        chart={{ format: format.number, max: ENTROPY_SCALE_BITS }}
      >
        {m.entropyHint}
      </Gauge>
      <Gauge
        {...common}
        label={m.oscillation}
        share={oscillation}
        value={format.wholePercent(oscillation)}
        unit={oscillation === null ? m.tooFew : m.flips}
        tone={state.oscillating ? 'warning' : 'working'}
        zones={beyond(oscillationRatio)}
        read={(past) => past.oscillation}
        chart={{ format: format.wholePercent, max: 1 }}
      >
        {m.oscillationHint}
      </Gauge>
      <Gauge
        {...common}
        label={m.redundancy}
        share={redundancy}
        value={format.wholePercent(redundancy)}
        unit={m.repeats}
        tone="working"
        zones={beyond(1)}
        read={(past) => past.redundancy}
        chart={{ format: format.wholePercent, max: 1 }}
      >
        {m.redundancyHint}
      </Gauge>
    </div>
  )
}
