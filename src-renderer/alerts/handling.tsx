import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { useUnknownSince } from '../computers/label'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { Badge } from '../ui/status'

/** What the person has done about an alert, or that it has closed since it was listed. */
export function Handling({ alert, isGone }: { alert: AlertView; isGone: boolean }) {
  const m = useMessages(alertsPageMessages)
  const format = useFormat()
  const unknown = useUnknownSince()
  if (isGone) return <Badge>{m.closed}</Badge>
  if (unknown) return <Badge>{unknown}</Badge>
  if (alert.muted) return <Badge>{m.muted}</Badge>
  if (alert.snoozedUntil !== null) return <Badge>{m.snoozedUntil(format.dateTime(alert.snoozedUntil))}</Badge>
  return alert.acknowledgedAt !== null && <Badge>{m.acknowledged}</Badge>
}
