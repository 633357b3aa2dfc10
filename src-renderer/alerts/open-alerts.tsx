import { BellOff, BellRing } from 'lucide-react'
import { useState } from 'react'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { beside, keyOf } from '#shared/placed'
import { useAction } from '../store/action'
import { OnComputer, useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { useMerged } from '../store/query'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/feedback'
import { useHeldRows } from '../ui/held-rows'
import { Card } from '../ui/layout'
import { SteadyButton } from '../ui/steady-button'
import { useToast } from '../ui/toast'
import { AlertItem, isUnhandled } from './alert-item'

const SHOWN_AT_FIRST = 20

export function OpenAlerts({ alerts }: { alerts: AlertView[] }) {
  const m = useMessages(alertsPageMessages)
  const [showsAll, setShowsAll] = useState(false)
  const acknowledge = useAction('alerts.acknowledge')
  const [isMerged, toast] = [useIsMerged(), useToast()]
  const aboutAgents = alerts.some(({ session }) => session !== null)
  const sessions = useMerged('activity.sessions', { enabled: aboutAgents, throttleMs: 500 }).data
  const [shown, ref] = useHeldRows<AlertView, HTMLElement>(showsAll ? alerts : alerts.slice(0, SHOWN_AT_FIRST), keyOf)
  async function acknowledgeAll() {
    const unreached = (await acknowledge.run({ all: isMerged }))?.result.unreached
    if (unreached) toast('critical', unreached)
  }
  const all = alerts.filter(isUnhandled).length > 1 && (
    <SteadyButton
      small
      icon={BellOff}
      label={m.acknowledgeAll}
      pending={acknowledge.pending}
      onClick={acknowledgeAll}
    />
  )

  return (
    <Card ref={ref} title={m.open} actions={all} flush>
      {alerts.length === 0 ? (
        <EmptyState icon={BellRing} title={m.allClear}>
          {m.allClearHelp}
        </EmptyState>
      ) : (
        <ul className="list">
          {shown.map(({ key, row }, index) => (
            <OnComputer key={key} id={row.computer}>
              <AlertItem
                alert={row}
                index={index}
                isGone={!alerts.some((alert) => keyOf(alert) === key)}
                session={beside(row, sessions ?? []).find(({ id }) => id === row.session)}
              />
            </OnComputer>
          ))}
          {shown.length < alerts.length && (
            <li>
              <Button small onClick={() => setShowsAll(true)}>
                {m.showAll(alerts.length)}
              </Button>
            </li>
          )}
        </ul>
      )}
    </Card>
  )
}
