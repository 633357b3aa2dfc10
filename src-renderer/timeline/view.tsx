import { CircleCheck } from 'lucide-react'
import { useMemo, useRef, useState } from 'react'
import type { Timeline } from '#shared/api/history'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { MINUTE } from '#shared/time'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useNow } from '../store/visibility'
import { EmptyState, Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { Status } from '../ui/status'
import { Table } from '../ui/table'
import { endOf, startOf, stepLabel, timeTicks } from '../ui/time-axis'
import { Cursor } from './cursor'
import { happeningsOf } from './happenings'
import type { Happening } from './happenings'
import { placed, shareOf } from './lane'
import { AgentLanes, AlertLanes, CheckLanes, ComputerLanes } from './lanes'
import { stepAt } from './spans'

/** Past this, a label would run off the end of the axis. */
const LAST_LABEL_SHARE = 0.94

const what = ({ tone, text, detail }: Happening) => (
  <Status tone={tone} past>
    <span title={[text, detail].filter(Boolean).join('\n')}>
      {text}
      {detail && <span className="muted"> · {detail}</span>}
    </span>
  </Status>
)

interface TimelineViewProps {
  timeline: Timeline
  pinned: number | null
  onPin(at: number | null): void
  onZoom(from: number, to: number): void
}

export function TimelineView({ timeline, pinned, onPin, onZoom }: TimelineViewProps) {
  const m = useMessages(timelineMessages)
  const kit = useMessages(kitMessages)
  const language = useLanguage()
  const format = useFormat()
  const now = useNow(MINUTE)
  const lanes = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const sessions = useQuery('activity.sessions', {}, { throttleMs: 2000 }).data ?? []
  const happenings = useMemo(() => happeningsOf(timeline, language), [timeline, language])
  const step = stepAt(timeline, hovered ?? pinned ?? -1)
  const axis = timeTicks(startOf(timeline), endOf(timeline), 8, format)

  const when = ({ at, approximate }: Happening) =>
    approximate ? (
      <time className="muted">{m.about(format.dateTime(at))}</time>
    ) : (
      <time className="muted" title={format.full(at)}>
        {format.moment(at)}
      </time>
    )

  // Of time that it did not see, Belfry cannot say that all was well.
  const watched = timeline.calls.some((calls) => calls !== null)
  const quiet = !watched ? (
    <EmptyState title={kit.noData}>{m.gap}</EmptyState>
  ) : (
    <EmptyState icon={CircleCheck} title={m.quiet}>
      {m.quietHelp}
    </EmptyState>
  )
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
            onPin={onPin}
            onZoom={onZoom}
          />
        </div>
      </Card>
      <Card title={m.happened} note={happenings.length > 0 && m.happenedHint} flush>
        <Table
          label={m.happened}
          rows={happenings.toReversed()}
          rowKey={({ key }) => key}
          selected={happenings.find(({ at }) => at === pinned)?.key}
          maxHeight={380}
          empty={quiet}
          onOpen={({ at }) => {
            onPin(at)
            lanes.current?.scrollIntoView({ block: 'center' })
          }}
          columns={[
            { header: m.time, width: 140, cell: when },
            { header: m.event, cell: what },
            {
              header: m.source,
              width: '22%',
              optional: true,
              cell: ({ session, group }) => <span className="muted">{session ?? m.groups[group]}</span>,
            },
          ]}
        />
      </Card>
    </>
  )
}
