import { Suspense, useDeferredValue } from 'react'
import type { Page } from '#shared/api/app'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { useChoice } from '../computers/choice'
import { ComputerScope } from '../computers/scope'
import { ComputerSwitch } from '../computers/switch'
import { NeedsYou } from '../requests/needs-you'
import { useConnectionState } from '../store/hub'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Loading } from '../ui/feedback'
import { ConnectionBanner } from './connection-notice'
import { PageBoundary } from './page-boundary'
import { PAGE_TABLE } from './pages'
import { useCurrentPage } from './place'
import { SetupNotices } from './setup-notices'
import { Sidebar } from './sidebar'

const loadedPages = new Set<Page>()

/** No code is fetched while the hub is away, since something else may have its port. */
function PageView({ page }: { page: Page }) {
  if (useConnectionState().status === 'live') loadedPages.add(page)
  const { View } = PAGE_TABLE[page]
  return loadedPages.has(page) ? <View /> : <Loading />
}

export function Window() {
  const m = useMessages(shellMessages)
  const current = useCurrentPage()
  // The old page stays until the new one's code has loaded.
  const shown = useDeferredValue(current)
  const { computer } = useChoice(shown)
  const summary = useQuery('app.summary', {}).data
  return (
    <div className="window">
      <title>{[m.pages[current], computer, 'Belfry'].filter(Boolean).join(' · ')}</title>
      <Sidebar current={current} summary={summary} />
      <main className="content">
        <ConnectionBanner />
        <ComputerSwitch page={current} />
        <Suspense fallback={<Loading />}>
          <div key={shown} className="content-scroll">
            <NeedsYou />
            {summary && <SetupNotices summary={summary} />}
            <PageBoundary key={computer}>
              <ComputerScope page={shown}>
                <PageView page={shown} />
              </ComputerScope>
            </PageBoundary>
          </div>
        </Suspense>
      </main>
    </div>
  )
}
