import { ChevronLeft, ChevronRight, ZoomIn } from 'lucide-react'
import { useState } from 'react'
import type { TimeRange } from '#shared/api/activity'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { HOUR, MINUTE } from '#shared/time'
import { SessionSelect } from '../activity/session-select'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useRouteParam } from '../store/route'
import { Button, IconButton } from '../ui/button'
import { Loaded } from '../ui/feedback'
import { Page } from '../ui/layout'
import { pollMsFor, RangePicker } from '../ui/range-picker'
import { TimelineView } from './view'
import './timeline.css'

/** A range that would reach the present follows it. */
const endingAt = (to: number, spanMs: number): TimeRange =>
  to >= Date.now() ? { spanMs } : { spanMs, to: Math.round(to) }

const around = (at: number, spanMs: number) => endingAt(at + spanMs / 2, spanMs)

const wholeMinutes = (ms: number) => Math.max(MINUTE, Math.round(ms / MINUTE) * MINUTE)

export default function TimelinePage() {
  const m = useMessages(timelineMessages)
  const title = useMessages(shellMessages).pages.timeline
  const [session, setSession] = useRouteParam('session')
  const [linked] = useRouteParam('at')
  const [pinned, setPinned] = useState(Number(linked) > 0 ? Number(linked) : null)
  const [range, setRange] = useState<TimeRange>(() => (pinned ? around(pinned, 15 * MINUTE) : { spanMs: HOUR }))
  const { spanMs, to } = range
  const pace = pollMsFor(spanMs)
  const timeline = useQuery(
    'history.timeline',
    { range, session: session ?? undefined },
    to ? { topics: [] } : { topics: ['activity', 'checks', 'alerts'], throttleMs: pace / 4, pollMs: pace },
  )

  const shift = (halves: number) => setRange(endingAt((to ?? Date.now()) + (halves * spanMs) / 2, spanMs))
  const zoomIn = () => setRange(around(pinned ?? to ?? Date.now(), wholeMinutes(spanMs / 4)))
  const actions = (
    <>
      <SessionSelect value={session} onChange={setSession} />
      <RangePicker value={spanMs} onChange={(ms) => setRange(to ? around(to - spanMs / 2, ms) : { spanMs: ms })} />
      <div className="button-row">
        <IconButton icon={ZoomIn} label={m.zoomIn} onClick={zoomIn} />
        <IconButton icon={ChevronLeft} label={m.earlier} onClick={() => shift(-1)} />
        <IconButton icon={ChevronRight} label={m.later} disabled={!to} onClick={() => shift(1)} />
        <Button disabled={!to} onClick={() => setRange({ spanMs })}>
          {m.now}
        </Button>
      </div>
    </>
  )
  return (
    <Page title={title} actions={actions}>
      <Loaded query={timeline}>
        {(data) => (
          <TimelineView
            timeline={data}
            pinned={pinned}
            onPin={setPinned}
            onZoom={(from, until) => setRange(around((from + until) / 2, wholeMinutes(until - from)))}
          />
        )}
      </Loaded>
    </Page>
  )
}
