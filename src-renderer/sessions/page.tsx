import { useState } from 'react'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { DAY, MINUTE } from '#shared/time'
import { ConnectDsh } from '../activity/connect-dsh'
import { useNeverConnected } from '../activity/never-connected'
import { useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { useRouteParam } from '../store/route'
import { Segmented } from '../ui/form'
import { Page } from '../ui/layout'
import { RangePicker } from '../ui/range-picker'
import { CallList } from './call-list'
import { CostView } from './cost'
import { useKept } from './search'
import { SessionDetail } from './session-detail'
import { SessionList } from './session-list'
import './sessions.css'

const TABS = ['sessions', 'calls', 'cost'] as const
const COST_RANGES = [7 * DAY, 14 * DAY, 30 * DAY]

export default function SessionsPage() {
  const m = useMessages(sessionsMessages)
  const title = useMessages(shellMessages).pages.sessions
  const [session] = useRouteParam('session')
  const [named, setTab] = useRouteParam('tab')
  const [span, setSpan] = useKept('span')
  const callsSpanMs = Number(span) >= MINUTE && Number(span) <= 30 * DAY ? Number(span) : DAY
  const [costSpanMs, setCostSpanMs] = useState(30 * DAY)
  const neverConnected = useNeverConnected()
  const isMerged = useIsMerged()
  const tab = TABS.find((name) => name === named) ?? 'sessions'

  if (session) return <SessionDetail key={session} id={session} />
  if (!isMerged && neverConnected !== false) return <Page title={title}>{neverConnected && <ConnectDsh />}</Page>
  const actions = (
    <>
      {tab === 'calls' && <RangePicker value={callsSpanMs} onChange={(ms) => setSpan(String(ms))} />}
      {tab === 'cost' && <RangePicker value={costSpanMs} onChange={setCostSpanMs} ranges={COST_RANGES} />}
      <Segmented
        label={m.view}
        value={tab}
        onChange={setTab}
        options={TABS.map((value) => ({ value, label: m.tabs[value] }))}
      />
    </>
  )
  return (
    <Page title={title} actions={actions}>
      {tab === 'sessions' && <SessionList />}
      {tab === 'calls' && <CallList spanMs={callsSpanMs} />}
      {tab === 'cost' && <CostView spanMs={costSpanMs} />}
    </Page>
  )
}
