import { CircleCheck } from 'lucide-react'
import { useState } from 'react'
import type { Timeline } from '#shared/api/history'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { useLanguage, useMessages } from '../store/language'
import { EmptyState } from '../ui/feedback'
import { Checkbox } from '../ui/form'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { Status } from '../ui/status'
import { Table } from '../ui/table'
import { folded, silenceOf } from './happenings'
import type { Happening } from './happenings'

const what = ({ tone, text, detail, group }: Happening) => (
  <Status tone={tone} past>
    <span className="happening" data-group={group} title={[text, detail].filter(Boolean).join('\n')}>
      <span>{text}</span>
      {detail && <span className="muted"> · {detail}</span>}
    </span>
  </Status>
)

function Silence({ timeline }: { timeline: Timeline }) {
  const m = useMessages(timelineMessages)
  const kit = useMessages(kitMessages)
  const why = silenceOf(timeline)
  if (why === 'unwatched') return <EmptyState title={kit.noData}>{m.gap}</EmptyState>
  if (why === 'unlisted') return <EmptyState title={m.unlisted}>{m.unlistedHelp}</EmptyState>
  return (
    <EmptyState icon={CircleCheck} title={m.quiet}>
      {timeline.gaps.length > 0 ? m.quietWithGaps : m.quietHelp}
    </EmptyState>
  )
}

interface StoryProps {
  timeline: Timeline
  happenings: Happening[]
  pinned: number | null
  onOpen(at: number): void
}

/** What happened, newest first. */
export function Story({ timeline, happenings, pinned, onOpen }: StoryProps) {
  const m = useMessages(timelineMessages)
  const language = useLanguage()
  const format = useFormat()
  const [withCalls, setWithCalls] = useState(true)
  const others = happenings.filter(({ group }) => group !== 'calls')
  const isMixed = others.length > 0 && others.length < happenings.length
  const rows = isMixed && !withCalls ? others : folded(happenings, language)

  const when = ({ at, approximate }: Happening) => (
    <time className="muted" title={approximate ? undefined : format.full(at)}>
      {approximate ? m.about(format.dateTime(at)) : format.exact(at)}
    </time>
  )
  const choice = isMixed && (
    <Checkbox value={withCalls} onChange={setWithCalls}>
      {m.failed}
    </Checkbox>
  )
  return (
    <Card title={m.happened} note={rows.length > 0 && m.happenedHint} actions={choice} flush>
      <Table
        label={m.happened}
        rows={rows.toReversed()}
        rowKey={({ key }) => key}
        selected={rows.find(({ at }) => at === pinned)?.key}
        maxHeight="max(380px, 70vh)"
        empty={<Silence timeline={timeline} />}
        onOpen={({ at }) => onOpen(Math.max(at, timeline.from))}
        columns={[
          { header: m.time, width: 150, cell: when },
          { header: m.event, cell: what },
          {
            header: m.source,
            width: '22%',
            optional: true,
            cell: ({ session, group }) => (
              <span className="muted">{session ?? m.groups[group === 'calls' ? 'agents' : group]}</span>
            ),
          },
        ]}
      />
    </Card>
  )
}
