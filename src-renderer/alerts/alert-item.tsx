import { AlarmClock, Bell, BellOff } from 'lucide-react'
import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import { isSilenced } from '#shared/asking'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { HOUR, MINUTE } from '#shared/time'
import { ComputerLabel } from '../computers/label'
import { SessionCommands } from '../sessions/commands'
import { useAction } from '../store/action'
import { useUnreached } from '../store/computer'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { useFormat } from '../ui/format'
import { Menu } from '../ui/menu'
import { alertTone, StatusMark } from '../ui/status'
import { SteadyButton } from '../ui/steady-button'
import { Age } from '../ui/time'
import { AlertDetails } from './alert-details'
import { Handling } from './handling'
import { ResumeButton } from './resume-button'

const SNOOZES = [15 * MINUTE, HOUR, 4 * HOUR, 24 * HOUR]

export const isUnhandled = (alert: AlertView): boolean => !isSilenced(alert)

function Actions({ alert }: { alert: AlertView }) {
  const m = useMessages(alertsPageMessages)
  const format = useFormat()
  const acknowledge = useAction('alerts.acknowledge')
  const snooze = useAction('alerts.snooze')
  const mute = useAction('alerts.mute')
  const unmute = useAction('alerts.unmute')
  const unreached = useUnreached()
  const { id } = alert

  if (alert.muted || alert.snoozedUntil !== null) {
    return (
      <SteadyButton small icon={Bell} label={m.unmute} pending={unmute.pending} onClick={() => unmute.run({ id })} />
    )
  }
  return (
    <>
      <SteadyButton
        small
        icon={BellOff}
        label={m.acknowledge}
        title={m.acknowledgeHelp}
        // It keeps its room, so that Stop does not slide into its place.
        style={{ visibility: alert.acknowledgedAt === null ? undefined : 'hidden' }}
        pending={acknowledge.pending}
        onClick={() => acknowledge.run({ id })}
      />
      <Menu
        trigger={
          <Button small icon={AlarmClock} disabled={!!unreached}>
            {m.snooze}
          </Button>
        }
        items={[
          ...SNOOZES.map((ms) => ({
            label: m.snoozeFor(format.duration(ms)),
            onSelect: () => snooze.run({ id, minutes: ms / MINUTE }),
          })),
          'separator',
          { label: m.mute, onSelect: () => mute.run({ id }) },
        ]}
      />
    </>
  )
}

interface ItemProps {
  alert: AlertView
  session: SessionView | undefined
  /** Its place in a held list. */
  index: number
  isGone: boolean
}

export function AlertItem({ alert, session, index, isGone }: ItemProps) {
  const tone = useUnreached() ? 'unknown' : alertTone(alert)
  return (
    <li
      className="alert-item"
      data-tone={tone}
      data-index={index}
      data-handled={isGone || isSilenced(alert) ? '' : undefined}
    >
      <StatusMark tone={isGone ? 'off' : tone} label={isGone ? '' : undefined} size={16} />
      <div className="alert-text">
        <div className="row-wrap">
          <h3 className="wrap">{alert.title}</h3>
          <ComputerLabel />
          <span className="muted small">
            <Age at={alert.raisedAt} />
          </span>
          <Handling alert={alert} isGone={isGone} />
        </div>
        <AlertDetails alert={alert} />
      </div>
      <div className="alert-actions" style={{ visibility: isGone ? 'hidden' : undefined }}>
        {session ? <SessionCommands session={session} brief /> : <ResumeButton alert={alert} />}
        <Actions alert={alert} />
      </div>
    </li>
  )
}
