import { Folder, MessageSquare, Monitor } from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { computersPageMessages } from '#shared/messages/computers-page'
import { useProjectName } from '../activity/project-name'
import { placeOfCheck } from '../checks/place'
import { LIST_HREF } from '../computers/state'
import { useComputer, useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { hrefOf, hrefOn } from '../store/route'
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
  const { toList } = useMessages(computersPageMessages)
  const format = useFormat()
  const { session, checks, related, lines, place } = alert
  const [check] = checks
  const [computer, isMerged] = [useComputer(), useIsMerged()]
  const linkTo: typeof hrefOf = (page, params) => (computer ? hrefOn(computer, page, params) : hrefOf(page, params))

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
          {!isMerged && <Place icon={Monitor} label={m.place.computer} name={place.computer} />}
        </p>
      )}
      <p className="alert-links small">
        {session !== null && <a href={linkTo('sessions', { session })}>{m.openSession}</a>}
        {checks.length > 1 && <a href={linkTo('checks')}>{m.openChecks}</a>}
        {checks.length === 1 && check && (
          <a
            href={
              isMerged ? hrefOn(null, 'checks', placeOfCheck({ key: check, computer })) : linkTo('checks', { check })
            }
          >
            {m.openCheck}
          </a>
        )}
        {alert.kind === 'computer' && !computer && <a href={LIST_HREF}>{toList}</a>}
        {alert.kind === 'channel' && <a href={linkTo('alerts', { tab: 'channels' })}>{m.channels}</a>}
        {(session !== null || check) && (
          <a href={linkTo('timeline', { at: String(alert.raisedAt) })}>{m.openTimeline}</a>
        )}
      </p>
    </>
  )
}
