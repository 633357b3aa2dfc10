import { useEffect } from 'react'
import type { ReactNode } from 'react'
import type { SettingsView } from '#shared/api/settings'
import { computersPageMessages } from '#shared/messages/computers-page'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { ComputerList } from '../computers/list'
import { SetupPanel } from '../setup/setup-panel'
import { useAppInfo } from '../store/app-info'
import { useComputer } from '../store/computer'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf, useRouteParam } from '../store/route'
import { Loaded } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card, Page } from '../ui/layout'
import { PriceTable } from './price-table'
import { SECTIONS } from './rows'
import type { SectionName } from './rows'
import { Setting } from './setting'
import './settings.css'

const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[]

const reveal = (section: string | null) => document.getElementById(`settings-${section}`)?.scrollIntoView()

function Sections({ view }: { view: SettingsView }) {
  const m = useMessages(settingsMessages)
  const { connect } = useMessages(activityMessages)
  const computers = useMessages(computersPageMessages)
  const isHere = useComputer() === null
  const format = useFormat()
  const { desktop, version } = useAppInfo()
  const history = useQuery('history.info', {}).data
  const [linked] = useRouteParam('section')
  // The price table arrives later than the rest, and moves what is below it.
  const complete = !!history
  useEffect(() => {
    if (complete) reveal(linked)
  }, [linked, complete])

  const { quietHours } = view.settings.alerts
  const titles = { connect, computers: computers.title, ...m.sections }
  const actions: Partial<Record<SectionName, ReactNode>> = {
    alerts: (
      <a className="button" data-small href={hrefOf('alerts', { tab: 'channels' })}>
        {m.channels}
      </a>
    ),
    history: history && <span className="muted small">{m.historySize(format.bytes(history.bytes))}</span>,
  }
  return (
    <div className="settings">
      <div className="stack">
        <Card id="settings-connect" title={connect}>
          <SetupPanel />
        </Card>
        {isHere && <ComputerList />}
        {SECTION_NAMES.map((name) => (
          <Card key={name} id={`settings-${name}`} title={m.sections[name]} actions={actions[name]} flush>
            <div className="list">
              {SECTIONS[name]
                .filter((row) => desktop || !row.desktopOnly)
                .filter((row) => row.kind !== 'quietExceptions' || (quietHours && quietHours.enabled !== false))
                .map((row) => (
                  <Setting key={row.path} row={row} settings={view.settings} />
                ))}
            </div>
            {name === 'prices' && <PriceTable view={view} builtIn={history?.builtInPrices ?? []} />}
          </Card>
        ))}
        <p className="muted small">Belfry {version}</p>
      </div>
      <nav className="settings-jump" aria-label={m.jump}>
        {(['connect', ...(isHere ? (['computers'] as const) : []), ...SECTION_NAMES] as const).map((name) => (
          <a key={name} className="nav-link" href={hrefOf('settings', { section: name })} onClick={() => reveal(name)}>
            {titles[name]}
          </a>
        ))}
      </nav>
    </div>
  )
}

export default function SettingsPage() {
  const m = useMessages(settingsMessages)
  const title = useMessages(shellMessages).pages.settings
  const query = useQuery('settings.get', {})
  return (
    <Page title={title} subtitle={query.data && m.savedIn(query.data.file)}>
      <Loaded query={query}>{(view) => <Sections view={view} />}</Loaded>
    </Page>
  )
}
