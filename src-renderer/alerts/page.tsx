import { alertsPageMessages } from '#shared/messages/alerts-page'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { MINUTE } from '#shared/time'
import { AwayCard } from '../report/away-card'
import { useAttention } from '../requests/attention'
import { useMessages } from '../store/language'
import { useMerged, useQuery } from '../store/query'
import { useRouteParam } from '../store/route'
import { Loaded } from '../ui/feedback'
import { Segmented } from '../ui/form'
import { Page } from '../ui/layout'
import './alerts.css'
import { ChannelList } from './channel-list'
import { HeartbeatCard } from './heartbeat-card'
import { KindsCard } from './kinds-card'
import { OpenAlerts } from './open-alerts'
import { Overview, ReachNotices } from './overview'
import { PastAlerts } from './past-alerts'

const TABS = ['alerts', 'channels'] as const

export default function AlertsPage() {
  const m = useMessages(alertsPageMessages)
  const [named, setTab] = useRouteParam('tab')
  const tab = TABS.find((name) => name === named) ?? 'alerts'
  const open = useMerged('alerts.open', { throttleMs: 200 })
  const delivery = useQuery('alerts.delivery', {}, { throttleMs: 200, pollMs: MINUTE })
  const { asking, otherThanRequests } = useAttention()
  const options = TABS.map((value) => ({ value, label: m.tabs[value] }))

  return (
    <Page
      title={useMessages(shellMessages).pages.alerts}
      actions={<Segmented label={m.view} value={tab} onChange={setTab} options={options} />}
    >
      {tab === 'alerts' ? (
        <Loaded query={open}>
          {(alerts) => (
            <>
              <Overview alerts={otherThanRequests(alerts)} asking={asking.size} delivery={delivery.data} />
              {/* Its empty state would say that nothing needs the person. */}
              {(asking.size === 0 || otherThanRequests(alerts).length > 0) && (
                <OpenAlerts alerts={otherThanRequests(alerts)} />
              )}
              <AwayCard />
              <ReachNotices delivery={delivery.data} />
              <PastAlerts />
            </>
          )}
        </Loaded>
      ) : (
        <Loaded query={delivery}>
          {({ channels, heartbeat }) => (
            <>
              <ChannelList channels={channels} />
              <KindsCard />
              <HeartbeatCard heartbeat={heartbeat} />
            </>
          )}
        </Loaded>
      )}
    </Page>
  )
}
