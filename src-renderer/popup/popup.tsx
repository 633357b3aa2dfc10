import { ArrowUpRight } from 'lucide-react'
import { fullId } from '#shared/computer-ids'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { beside } from '#shared/placed'
import { MINUTE } from '#shared/time'
import { ComputerStats, hardwareReadings } from '../activity/computer'
import { useWhoseState } from '../computers/label'
import { useAttention } from '../requests/attention'
import { NeedsYou } from '../requests/needs-you'
import { ConnectionBanner } from '../shell/connection-notice'
import { useAppInfo } from '../store/app-info'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { useMerged, useQuery } from '../store/query'
import { Button } from '../ui/button'
import { Notice } from '../ui/feedback'
import { StatusMark } from '../ui/status'
import { Agents } from './agents'
import { Alerts, alertsToShow } from './alerts'
import { Calls } from './calls'
import { Checks } from './checks'
import { Computers } from './computers'
import { Devices } from './devices'
import { useOpenPage } from './section'
import './popup.css'

export function Popup() {
  const m = useMessages(popupMessages)
  const kit = useMessages(kitMessages)
  const shell = useMessages(shellMessages)
  const { computer } = useMessages(activityMessages)
  const info = useAppInfo()
  const whose = useWhoseState()
  const open = useOpenPage()
  const live = useLive()
  const summary = useQuery('app.summary', {}).data
  const totals = useQuery('activity.totals', {}, { pollMs: MINUTE }).data
  const checks = useMerged('checks.list', { throttleMs: 250 }).data
  const devices = useMerged('devices.list').data?.filter(({ hasStop, state }) => hasStop || state !== 'idle') ?? []
  const { asking, otherThanRequests } = useAttention()
  // The row of a device that may be moving says what its alert would.
  const isInRow = devices.some(({ state }) => state === 'stopping' || state === 'notStopped')
  const alerts = otherThanRequests(useMerged('alerts.open').data ?? []).filter(
    ({ kind }) => kind !== 'device' || !isInRow,
  )
  const listed = alertsToShow(alerts)
  const problem = summary?.problems.find((text) => !listed.some(({ lines }) => lines.includes(text)))

  const tone = (live && summary?.overall) || 'unknown'
  const readings = hardwareReadings(beside({}, checks ?? []))
  return (
    <div className="popup">
      <header className="popup-header" data-tone={tone}>
        <StatusMark tone={tone} label={kit.status[tone]} size={28} />
        <div className="grow">
          <h1 title={summary?.headline}>{live ? summary?.headline : shell.disconnected}</h1>
          <p className="truncate">{info.demo ? shell.demo : whose}</p>
        </div>
        <Button small aria-label={m.openDashboard} onClick={() => open()}>
          {m.open}
          <ArrowUpRight aria-hidden />
        </Button>
      </header>
      <ConnectionBanner />
      <main className="popup-body">
        <NeedsYou />
        {problem && <Notice tone="warning">{problem}</Notice>}
        <Alerts alerts={alerts} />
        <Computers />
        <Agents
          spend={totals}
          asking={asking}
          alerted={
            new Set(listed.flatMap(({ session, computer }) => (session === null ? [] : fullId(session, computer))))
          }
        />
        {devices.length > 0 && <Devices devices={devices} />}
        {!!checks?.length && <Checks checks={checks} alerts={listed} />}
        <Calls />
      </main>
      {readings.length > 0 && (
        <footer className="popup-computer" aria-label={computer.title}>
          <ComputerStats readings={readings} />
        </footer>
      )}
    </div>
  )
}
