import { useMemo, useRef, useState } from 'react'
import type { Timeline } from '#shared/api/history'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { MINUTE } from '#shared/time'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useNow } from '../store/visibility'
import { Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { endOf, startOf, stepLabel, timeTicks } from '../ui/time-axis'
import { Cursor } from './cursor'
import { happeningsOf } from './happenings'
import { placed, shareOf } from './lane'
import { AgentLanes, AlertLanes, CheckLanes, ComputerLanes } from './lanes'
import { stepAt } from './spans'
import { Story } from './story'

/** Past this, a label would run off the end of the axis. */
const LAST_LABEL_SHARE = 0.94

interface TimelineViewProps {
  timeline: Timeline
  pinned: number | null
  onPin(at: number | null): void
  onZoom(from: number, to: number): void
}

export function TimelineView({ timeline, pinned, onPin, onZoom }: TimelineViewProps) {
  const m = useMessages(timelineMessages)
  const language = useLanguage()
  const format = useFormat()
  const now = useNow(MINUTE)
  const lanes = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const [hasFocus, setFocus] = useState(false)
  const sessions = useQuery('activity.sessions', {}, { throttleMs: 2000 }).data ?? []
  const happenings = useMemo(() => happeningsOf(timeline, language), [timeline, language])
  // The range moves on with the clock, and must not slide out from under the keyboard's cursor.
  const kept = pinned !== null && hasFocus ? Math.max(pinned, startOf(timeline)) : pinned
  const step = stepAt(timeline, hovered ?? kept ?? -1)
  const axis = timeTicks(startOf(timeline), endOf(timeline), 8, format)

  function showAt(at: number) {
    onPin(at)
    lanes.current?.scrollIntoView({ block: 'center' })
  }

  return (
    <>
      {timeline.truncated && <Notice tone="info">{m.truncated}</Notice>}
      <Card
        title={`${format.dateTime(timeline.from)} – ${format.dateTime(Math.min(timeline.to, now))}`}
        note={m.hint}
        actions={
          timeline.gaps.length > 0 && (
            <span className="gap-legend" title={m.gap}>
              {m.gapLegend}
            </span>
          )
        }
      >
        <div ref={lanes} className="lanes">
          <p className="lanes-caption truncate">{step < 0 ? m.overall : stepLabel(timeline, step, format)}</p>
          <div className="lanes-backdrop" aria-hidden>
            {timeline.gaps.map(({ from, to }) => (
              <span key={from} className="lanes-gap" style={placed(timeline, from, to)} />
            ))}
            {axis.ticks.map((at) => (
              <span key={at} className="lanes-tick" style={placed(timeline, at)}>
                {shareOf(timeline, at) < LAST_LABEL_SHARE && <span>{axis.label(at)}</span>}
              </span>
            ))}
          </div>
          <AlertLanes timeline={timeline} step={step} />
          <AgentLanes timeline={timeline} step={step} happenings={happenings} sessions={sessions} />
          <CheckLanes timeline={timeline} step={step} />
          <ComputerLanes timeline={timeline} step={step} />
          <Cursor
            timeline={timeline}
            happenings={happenings}
            step={step}
            onHover={setHovered}
            onFocus={setFocus}
            onPin={onPin}
            onZoom={onZoom}
          />
        </div>
      </Card>
      <Story timeline={timeline} happenings={happenings} pinned={pinned} onOpen={showAt} />
    </>
  )
}
