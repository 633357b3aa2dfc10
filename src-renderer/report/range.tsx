import type { Params } from '#shared/api/methods'
import type { Span } from '#shared/api/report'
import { reportMessages } from '#shared/messages/report'
import { lastNight, readTime } from '#shared/report/range'
import { DAY, MINUTE } from '#shared/time'
import { useAppInfo } from '../store/app-info'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { setRouteParams, useRouteParam } from '../store/route'
import { useNow } from '../store/visibility'
import { Field, Segmented, TextInput } from '../ui/form'

const NAMES = ['left', 'night', 'day', 'week', 'custom'] as const
type Name = (typeof NAMES)[number]

/** As a `datetime-local` input holds it. */
const localText = (at: number) => new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16)

/** The range in the page's address. It begins with the latest absence, or else the last day. */
export function useReportRange() {
  const [named] = useRouteParam('range')
  const [from] = useRouteParam('from')
  const [to] = useRouteParam('to')
  const absence = useQuery('alerts.away', {}, { throttleMs: 1000 })
  const now = useNow(MINUTE)
  const away = absence.data
  const names = NAMES.filter((name) => name !== 'left' || away)
  // The demo's night lies before any absence of the person who tries it.
  const { demo } = useAppInfo()
  const isRecent = away && !demo && (!away.dismissed || now - away.to < DAY / 2)
  const name = names.find((one) => one === named) ?? (isRecent ? 'left' : 'day')
  const timeOf = (text: string | null) => (text?.includes('T') ? readTime(text, now) : undefined)
  const ranges: Record<Name, Params<'report.get'>> = {
    left: { from: away?.from },
    night: lastNight(now),
    day: { spanMs: DAY },
    week: { spanMs: 7 * DAY },
    custom: { from: timeOf(from), to: timeOf(to) },
  }
  return { name, names, from, to, asked: ranges[name], isKnown: away !== undefined || absence.error !== undefined }
}

type Range = ReturnType<typeof useReportRange>

export function RangeChoice({ range, shown }: { range: Range; shown: Span | undefined }) {
  const m = useMessages(reportMessages)
  const options = range.names.map((value) => ({ value, label: m.page.ranges[value] }))
  function choose(name: Name) {
    const start = name === 'custom' && shown
    // Its end is rounded up, so that the last minute stays in.
    const [from, to] = start ? [localText(start.from), localText(start.to + MINUTE - 1)] : [null, null]
    setRouteParams({ range: name, from, to })
  }
  return <Segmented label={m.page.range} value={range.name} options={options} onChange={choose} />
}

export function CustomRange({ range }: { range: Range }) {
  const m = useMessages(reportMessages)
  return (
    <div className="report-range">
      {(['from', 'to'] as const).map((end) => (
        <Field key={end} label={m.page[end]}>
          <TextInput
            type="datetime-local"
            value={range[end] ?? ''}
            onChange={(text) => text && setRouteParams({ [end]: text })}
          />
        </Field>
      ))}
    </div>
  )
}
