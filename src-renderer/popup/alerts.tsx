import { BellOff } from 'lucide-react'
import type { AlertView } from '#shared/api/alerts'
import { isSilenced } from '#shared/asking'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { keyOf } from '#shared/placed'
import { Handling } from '../alerts/handling'
import { ResumeButton } from '../alerts/resume-button'
import { ComputerLabel } from '../computers/label'
import { useAction } from '../store/action'
import { OnComputer, useUnreached } from '../store/computer'
import { useMessages } from '../store/language'
import { useHeldRows } from '../ui/held-rows'
import { alertTone, StatusMark } from '../ui/status'
import { SteadyButton } from '../ui/steady-button'
import { Age } from '../ui/time'
import { Section, useOpenPage } from './section'

const SHOWN = 3

type Alert = AlertView

/** Those that the popup has room for, with the ones that nobody has dealt with first, and then those that cannot be. */
export const alertsToShow = (alerts: Alert[]): Alert[] =>
  alerts
    .toSorted((a, b) => Number(isSilenced(a)) - Number(isSilenced(b)) || Number(!!a.lost) - Number(!!b.lost))
    .slice(0, SHOWN)

function AlertRow({ alert, index, isGone }: { alert: AlertView; index: number; isGone: boolean }) {
  const m = useMessages(alertsPageMessages)
  const kit = useMessages(kitMessages)
  const open = useOpenPage()
  const acknowledge = useAction('alerts.acknowledge')
  const unreached = useUnreached()
  const isNew = !isGone && !isSilenced(alert)
  const tone = isGone ? 'off' : unreached ? 'unknown' : alertTone(alert)
  return (
    <li className="row" data-index={index}>
      <button type="button" className="popup-row" title={alert.title} onClick={() => open('alerts')}>
        <StatusMark tone={tone} label={isGone ? '' : kit.status[tone]} />
        <span className={isNew ? 'truncate strong' : 'truncate'}>{alert.title}</span>
        <span className="popup-row-detail row">
          <ComputerLabel />
          <Handling alert={alert} isGone={isGone} />
          <span className="truncate">
            <Age at={alert.raisedAt} />
            {[alert.place?.session, alert.lines[0]].map((text) => (text ? ` · ${text}` : ''))}
          </span>
        </span>
      </button>
      {!isGone && <ResumeButton alert={alert} iconOnly />}
      {isNew && (
        <SteadyButton
          small
          iconOnly
          icon={BellOff}
          label={m.acknowledge}
          title={m.acknowledgeHelp}
          pending={acknowledge.pending}
          onClick={() => acknowledge.run({ id: alert.id })}
        />
      )}
    </li>
  )
}

export function Alerts({ alerts }: { alerts: Alert[] }) {
  const m = useMessages(popupMessages)
  const { pages } = useMessages(shellMessages)
  const [rows, ref] = useHeldRows(alertsToShow(alerts), keyOf)
  const hidden = alerts.filter((alert) => !rows.some(({ key }) => key === keyOf(alert))).length
  return (
    <div ref={ref}>
      {rows.length > 0 && (
        <Section title={pages.alerts} page="alerts" note={hidden > 0 && m.more(hidden)}>
          <ul>
            {rows.map(({ key, row }, index) => {
              // One that has only lost its place to another is still open.
              const current = alerts.find((alert) => keyOf(alert) === key)
              return (
                <OnComputer key={key} id={row.computer}>
                  <AlertRow alert={current ?? row} index={index} isGone={!current} />
                </OnComputer>
              )
            })}
          </ul>
        </Section>
      )}
    </div>
  )
}
