import { Folder, MessageSquare, Monitor } from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { useProjectName } from '../activity/project-name'
import { useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { useFormat } from '../ui/format'

interface PlaceProps {
  icon: LucideIcon
  label: string
  name: string
  title?: string
}

function Place({ icon: Icon, label, name, title = name }: PlaceProps) {
  return (
    <span title={title}>
      <Icon size={13} aria-label={label} aria-hidden={false} />
      <span className="truncate">{name}</span>
    </span>
  )
}

export function AlertDetails({ alert }: { alert: AlertView }) {
  const projectName = useProjectName()
  const m = useMessages(alertsPageMessages)
  const format = useFormat()
  const { session, checks, related, lines, place } = alert
  const [check] = checks

  return (
    <>
      <div className="alert-lines wrap">
        {lines.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </div>
      {related.length > 0 && (
        <div className="alert-related small">
          <p className="strong">{m.related}</p>
          <ul>
            {related.map(({ at, text }, index) => (
              <li key={index}>
                <time className="muted">{format.time(at)}</time>
                <span className="wrap">{text}</span>
              </li>
            ))}
          </ul>
        </div>
      )}
      {place && (
        <p className="alert-place muted small">
          <Place icon={Folder} label={m.place.project} name={projectName(place.project)} title={place.project} />
          <Place icon={MessageSquare} label={m.place.session} name={place.session} />
          <Place icon={Monitor} label={m.place.computer} name={place.computer} />
        </p>
      )}
      <p className="alert-links small">
        {session !== null && <a href={hrefOf('sessions', { session })}>{m.openSession}</a>}
        {checks.length > 1 && <a href={hrefOf('checks')}>{m.openChecks}</a>}
        {checks.length === 1 && check && <a href={hrefOf('checks', { check })}>{m.openCheck}</a>}
        {alert.kind === 'channel' && <a href={hrefOf('alerts', { tab: 'channels' })}>{m.channels}</a>}
        {(session !== null || check) && (
          <a href={hrefOf('timeline', { at: String(alert.raisedAt) })}>{m.openTimeline}</a>
        )}
      </p>
    </>
  )
}
