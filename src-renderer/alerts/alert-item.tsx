import { AlarmClock, Bell, Check } from 'lucide-react'
import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { HOUR, MINUTE } from '#shared/time'
import { SessionCommands } from '../sessions/commands'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { useFormat } from '../ui/format'
import { Menu } from '../ui/menu'
import { alertTone, Badge, StatusMark } from '../ui/status'
import { Age } from '../ui/time'
import { AlertDetails } from './alert-details'

const SNOOZES = [15 * MINUTE, HOUR, 4 * HOUR, 24 * HOUR]

export const isUnhandled = (alert: AlertView): boolean =>
  alert.acknowledgedAt === null && alert.snoozedUntil === null && !alert.muted

function Actions({ alert }: { alert: AlertView }) {
  const m = useMessages(alertsPageMessages)
  const format = useFormat()
  const acknowledge = useAction('alerts.acknowledge')
  const snooze = useAction('alerts.snooze')
  const mute = useAction('alerts.mute')
  const unmute = useAction('alerts.unmute')
  const { id } = alert

  if (alert.muted || alert.snoozedUntil !== null) {
    return (
      <Button small icon={Bell} pending={unmute.pending} onClick={() => unmute.run({ id })}>
        {m.unmute}
      </Button>
    )
  }
  return (
    <>
      {alert.acknowledgedAt === null && (
        <Button small icon={Check} pending={acknowledge.pending} onClick={() => acknowledge.run({ id })}>
          {m.acknowledge}
        </Button>
      )}
      <Menu
        trigger={
          <Button small icon={AlarmClock}>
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

export function AlertItem({ alert, session }: { alert: AlertView; session: SessionView | undefined }) {
  const m = useMessages(alertsPageMessages)
  const format = useFormat()
  const handling = alert.muted
    ? m.muted
    : alert.snoozedUntil !== null
      ? m.snoozedUntil(format.dateTime(alert.snoozedUntil))
      : alert.acknowledgedAt !== null && m.acknowledged

  return (
    <li className="alert-item" data-tone={alertTone(alert)} data-handled={handling ? '' : undefined}>
      <StatusMark tone={alertTone(alert)} size={16} />
      <div className="alert-text">
        <div className="row-wrap">
          <h3 className="wrap">{alert.title}</h3>
          <span className="muted small">
            <Age at={alert.raisedAt} />
          </span>
          {handling && <Badge>{handling}</Badge>}
        </div>
        <AlertDetails alert={alert} />
      </div>
      <div className="alert-actions">
        {session && <SessionCommands session={session} brief />}
        <Actions alert={alert} />
      </div>
    </li>
  )
}
