import { activityMessages } from '#shared/messages/dashboard-activity'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { lossRate } from '#shared/outcome'
import { HOUR } from '#shared/time'
import { lossTone } from '../activity/figures'
import { OutcomeBar } from '../activity/outcome-bar'
import { useOfHere } from '../computers/label'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useFormat } from '../ui/format'
import { pollMsFor } from '../ui/range-picker'
import { Stat } from '../ui/stat'
import { Trend } from '../ui/trend'
import { Section } from './section'

const SPAN_MS = HOUR

/** Absent before the first call. One answer says both that and the figures, so they cannot disagree. */
export function Calls() {
  const m = useMessages(popupMessages)
  const activity = useMessages(activityMessages)
  const ofHere = useOfHere()
  const format = useFormat()
  const board = useQuery(
    'activity.board',
    { range: { spanMs: SPAN_MS }, points: 30 },
    { pollMs: pollMsFor(SPAN_MS) },
  ).data
  if (!board?.recent.length) return null
  if (board.calls === 0)
    return (
      <Section title={activity.calls} page="sandbox" note={ofHere(m.lastHour)}>
        <p className="muted">{m.noCalls}</p>
      </Section>
    )
  const loss = lossRate(board.outcomes)
  const trend = { frame: board, watched: board.series.calls, bars: true }
  return (
    <Section title={activity.calls} page="sandbox" note={ofHere(m.lastHour)}>
      <div className="popup-charts">
        <div>
          <Stat label={m.latency} value={format.duration(board.latency?.p95)} />
          <Trend {...trend} values={board.series.p95Ms} format={format.duration} />
        </div>
        <div>
          <Stat label={m.loss} value={format.percent(loss)} tone={lossTone(loss)} />
          <Trend {...trend} values={board.series.lossRate} format={format.percent} tone="warning" max={0.25} />
        </div>
      </div>
      <OutcomeBar counts={board.outcomes} brief />
    </Section>
  )
}
