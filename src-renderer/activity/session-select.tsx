import { activityMessages } from '#shared/messages/dashboard-activity'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Select } from '../ui/form'
import { useSessionChoice } from './session'

/** All sessions, or one of the recent ones. */
export function SessionSelect({ value, onChange }: { value: string | null; onChange(id: string | null): void }) {
  const m = useMessages(activityMessages)
  const nameOf = useSessionChoice()
  const recent = (useQuery('activity.sessions', {}, { throttleMs: 2000 }).data ?? []).filter((one) => !one.subagent)
  const unlisted = value !== null && !recent.some(({ id }) => id === value)
  const older = useQuery('history.session', { id: value ?? '' }, { enabled: unlisted, topics: [] }).data
  const options = [
    { value: '', label: m.allSessions },
    // By their start, so that the list holds still while it is open.
    ...recent.toSorted((a, b) => b.startedAt - a.startedAt).map((one) => ({ value: one.id, label: nameOf(one) })),
    ...(unlisted ? [{ value, label: older?.id === value ? nameOf(older) : value }] : []),
  ]
  return (
    <Select
      className="input select session-select"
      aria-label={m.session}
      value={value ?? ''}
      options={options}
      onChange={(id) => onChange(id || null)}
    />
  )
}
