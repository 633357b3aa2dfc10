import {
  BellOff,
  Eye,
  Hourglass,
  OctagonPause,
  OctagonX,
  Pause,
  Reply,
  Send,
  ShieldBan,
  Sunrise,
  TriangleAlert,
} from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import type { ReportAction } from '#shared/api/report'
import { reportMessages } from '#shared/messages/report'
import type { FoldedIncident } from '#shared/report/fold'
import type { ReportWords } from '#shared/report/words'
import { useMessages } from '../store/language'
import { StatusMark } from '../ui/status'

const MAX_ACTIONS = 12
const ICONS: Record<ReportAction['kind'], LucideIcon> = {
  told: Send,
  notDelivered: TriangleAlert,
  stop: OctagonPause,
  stopFailed: OctagonX,
  refusal: ShieldBan,
  pause: Pause,
  wake: Sunrise,
  wait: Hourglass,
  answer: Reply,
  seen: Eye,
}

export function IncidentRow({ incident, words }: { incident: FoldedIncident; words: ReportWords }) {
  const m = useMessages(reportMessages)
  const { title, detail, tone, raisedAt, resolvedAt, actions, untold } = incident
  const course = words.course(incident)
  return (
    <li className="report-incident">
      <time className="muted" data-dated={words.isDated(raisedAt) || undefined}>
        {words.time(raisedAt)}
      </time>
      <StatusMark tone={tone} size={16} past />
      <div className="report-main">
        <p>
          <span className="strong">{title}</span>
          {course && <span className={resolvedAt === null ? 'toned' : 'muted'} data-tone={tone}>{` · ${course}`}</span>}
        </p>
        {detail && <p className="muted small report-clamp">{detail}</p>}
        <ul className="report-actions small">
          {actions.slice(0, MAX_ACTIONS).map((action) => {
            const Icon = ICONS[action.kind]
            const hasFailed = action.kind === 'notDelivered' || action.kind === 'stopFailed'
            return (
              <li key={action.text}>
                <time className="muted">{words.time(action.at, raisedAt)}</time>
                <Icon size={12} className={hasFailed ? 'toned' : 'muted'} data-tone="critical" aria-hidden />
                <span className="report-clamp">
                  <span className={hasFailed ? 'toned' : undefined} data-tone="critical">
                    {words.action(action)}
                  </span>
                  {action.detail && action.detail !== detail && <span className="muted">{` · ${action.detail}`}</span>}
                </span>
              </li>
            )
          })}
          {actions.length > MAX_ACTIONS && <li className="muted">{m.more(actions.length - MAX_ACTIONS)}</li>}
          {untold && (
            <li className="muted">
              <BellOff size={12} aria-hidden />
              {m.actions.untold}
            </li>
          )}
        </ul>
      </div>
    </li>
  )
}
