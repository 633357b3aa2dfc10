import type { AlertView, Delivery } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { channelsPageMessages } from '#shared/messages/channels-page'
import { useOfHere } from '../computers/label'
import { useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Stat, StatStrip } from '../ui/stat'
import { isUnhandled } from './alert-item'

interface OverviewProps {
  alerts: AlertView[]
  /** How many agents have a request, which is shown in place of its alert. */
  asking: number
  delivery: Delivery | undefined
}

export function Overview({ alerts, asking, delivery }: OverviewProps) {
  const m = useMessages(alertsPageMessages)
  const ofHere = useOfHere()
  const format = useFormat()
  const critical = alerts.filter(({ severity }) => severity === 'critical').length
  const waiting = asking + alerts.filter(({ waitingOnPerson }) => waitingOnPerson).length
  const unhandled = alerts.filter(isUnhandled).length
  const channels = delivery?.channels.filter(({ health }) => health !== 'disabled')
  const down = channels?.filter(({ health }) => health === 'dead' || health === 'retrying').length

  return (
    <StatStrip>
      <Stat label={m.open} value={alerts.length} detail={unhandled > 0 && m.unacknowledged(unhandled)} />
      <Stat label={m.critical} value={critical} tone={critical ? 'critical' : undefined} />
      <Stat label={m.waiting} value={waiting} tone={waiting ? 'waiting' : undefined} />
      <Stat
        label={ofHere(m.channels)}
        value={format.number(channels?.length)}
        tone={down ? 'warning' : undefined}
        detail={channels && (down ? m.channelsDown(down) : channels.length ? m.channelsWell : m.channelsNone)}
      />
    </StatStrip>
  )
}

/** Why an alert may not reach the person. */
export function ReachNotices({ delivery }: { delivery: Delivery | undefined }) {
  const m = useMessages(alertsPageMessages)
  const { add } = useMessages(channelsPageMessages)
  const format = useFormat()
  return (
    <>
      {delivery?.quietUntil && <Notice tone="paused">{m.quiet(format.clock(delivery.quietUntil))}</Notice>}
      {delivery?.channels.length === 0 && (
        <Notice
          tone="info"
          title={m.noChannel}
          action={
            <a className="button" data-small href={hrefOf('alerts', { tab: 'channels', add: '' })}>
              {add}
            </a>
          }
        >
          {m.noChannelHelp}
        </Notice>
      )}
    </>
  )
}
