import { Suspense, useDeferredValue } from 'react'
import type { Page } from '#shared/api/app'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { NeedsYou } from '../requests/needs-you'
import { useLive } from '../store/hub'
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
  if (useLive()) loadedPages.add(page)
  const { View } = PAGE_TABLE[page]
  return loadedPages.has(page) ? <View /> : <Loading />
}

export function Window() {
  const m = useMessages(shellMessages)
  const current = useCurrentPage()
  // The old page stays until the new one's code has loaded.
  const shown = useDeferredValue(current)
  const summary = useQuery('app.summary', {}).data
  return (
    <div className="window">
      <title>{`${m.pages[current]} · Belfry`}</title>
      <Sidebar current={current} summary={summary} />
      <main className="content">
        <ConnectionBanner />
        <Suspense fallback={<Loading />}>
          <div key={shown} className="content-scroll">
            <NeedsYou />
            {summary && <SetupNotices summary={summary} />}
            <PageBoundary>
              <PageView page={shown} />
            </PageBoundary>
          </div>
        </Suspense>
      </main>
    </div>
  )
}
