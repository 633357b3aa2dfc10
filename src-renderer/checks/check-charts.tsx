import { useState } from 'react'
import type { Frame, Series } from '#shared/api/activity'
import type { CheckDetail } from '#shared/api/checks'
import type { CheckHistory } from '#shared/api/history'
import { splitPath } from '#shared/checks/data-path'
import { valueAtSteps } from '#shared/checks/look-up'
import { isPercent } from '#shared/checks/units'
import { checksPageMessages } from '#shared/messages/checks-page'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { TimeChart } from '../ui/chart'
import { useFormat } from '../ui/format'
import { coversPath, isFixed, numberFormatFor } from './values'

const FIRST_CHARTS = 6
const PERCENT_SCALE = { max: 100, ticks: [0, 50, 100] }

/** Left to itself, the axis of a percentage would end at 105%. */
const fitsPercentScale = (path: string, values: Series) =>
  isPercent(path) && values.every((value) => value === null || (value >= 0 && value <= 100))

interface CheckChartsProps {
  check: CheckDetail
  frame: Frame
  history: CheckHistory
}

export function CheckCharts({ check, frame, history }: CheckChartsProps) {
  const [m, format] = [useMessages(checksPageMessages), useFormat()]
  const [showsAll, setShowsAll] = useState(false)
  // An old reading must not pass for the present.
  const isCurrent = check.state === 'ok' || check.state === 'failing'
  const numbers = Object.entries(history.fields).flatMap(([path, values]) => {
    const rule = check.expectations.find((expectation) => coversPath(expectation.path, path))?.rule
    const limits = [rule?.min, rule?.max].filter((limit) => limit !== undefined)
    const latest = valueAtSteps(check.data, splitPath(path))
    if (limits.length === 0 && isFixed(check, path)) return []
    const isDull = /(uptimeSeconds|_status)$/.test(path)
    const rank = limits.length > 0 ? 0 : isDull ? 4 : path.endsWith('Bytes') ? 3 : 1
    return { title: path, values, limits, latest, rank, show: numberFormatFor(path, format) }
  })
  const duration = {
    title: m.duration,
    values: history.durationMs,
    limits: [],
    latest: check.durationMs,
    rank: 2,
    show: format.duration,
  }
  const charts = [...numbers, duration].sort((a, b) => a.rank - b.rank)

  return (
    <>
      <div className="check-charts">
        {charts.slice(0, showsAll ? undefined : FIRST_CHARTS).map(({ title, values, limits, latest, show }) => (
          <div key={title}>
            <p className="row">
              <span className="grow truncate muted small" title={title}>
                {title}
              </span>
              {isCurrent && typeof latest === 'number' && <b>{show(latest)}</b>}
            </p>
            <TimeChart
              label={title}
              frame={frame}
              series={[{ label: title, values }]}
              format={show}
              thresholds={limits.map((value) => ({ value, label: show(value) }))}
              {...(fitsPercentScale(title, [...values, ...limits]) && PERCENT_SCALE)}
              height={112}
              syncId="check"
            />
          </div>
        ))}
      </div>
      {!showsAll && charts.length > FIRST_CHARTS && (
        <Button variant="ghost" onClick={() => setShowsAll(true)}>
          {m.moreCharts(charts.length - FIRST_CHARTS)}
        </Button>
      )}
    </>
  )
}
