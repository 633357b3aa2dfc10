import { BellOff, BellRing } from 'lucide-react'
import { useState } from 'react'
import type { AlertView } from '#shared/api/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/feedback'
import { useHeldRows } from '../ui/held-rows'
import { Card } from '../ui/layout'
import { SteadyButton } from '../ui/steady-button'
import { AlertItem, isUnhandled } from './alert-item'

const SHOWN_AT_FIRST = 20

export function OpenAlerts({ alerts }: { alerts: AlertView[] }) {
  const m = useMessages(alertsPageMessages)
  const [showsAll, setShowsAll] = useState(false)
  const acknowledge = useAction('alerts.acknowledge')
  const aboutAgents = alerts.some(({ session }) => session !== null)
  const sessions = useQuery('activity.sessions', {}, { enabled: aboutAgents, throttleMs: 500 }).data
  const [shown, ref] = useHeldRows<AlertView, HTMLElement>(
    showsAll ? alerts : alerts.slice(0, SHOWN_AT_FIRST),
    ({ id }) => id,
  )
  const all = alerts.filter(isUnhandled).length > 1 && (
    <SteadyButton
      small
      icon={BellOff}
      label={m.acknowledgeAll}
      pending={acknowledge.pending}
      onClick={() => acknowledge.run({})}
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
            <AlertItem
              key={key}
              alert={row}
              index={index}
              isGone={!alerts.some(({ id }) => id === key)}
              session={sessions?.find(({ id }) => id === row.session)}
            />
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
