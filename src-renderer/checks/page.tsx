import { Plus, Radar, RotateCw } from 'lucide-react'
import { useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import { checksPageMessages } from '#shared/messages/checks-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { beside } from '#shared/placed'
import { DevicesElsewhere } from '../computers/devices'
import { Interlocks } from '../interlocks/section'
import { PageBoundary } from '../shell/page-boundary'
import { useActionOnEach } from '../store/action'
import { OnComputer, useComputer } from '../store/computer'
import { useMessages } from '../store/language'
import { useMerged, useQuery } from '../store/query'
import { setRouteParams, useRouteParam } from '../store/route'
import { Button } from '../ui/button'
import { EmptyState, Loaded } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card, Page } from '../ui/layout'
import { Stat, StatStrip } from '../ui/stat'
import { CHECK_TONES } from '../ui/status'
import type { Opened } from './actions'
import { Problems, Questions, TrustRequests } from './attention'
import { CheckList } from './check-list'
import { CheckPanel } from './check-panel'
import { OpenedDialog } from './dialogs'
import { ExportChecks } from './export-checks'
import { STATES } from './order'
import { type PastDay, usePastDay } from './past-day'
import { fullKey, placeOfCheck } from './place'
import { WorkspaceList } from './workspace-list'
import './checks.css'

/** Every result changes the topic, and 200 checks give many a second. */
const LIST_THROTTLE_MS = 400
const FILES_THROTTLE_MS = 500

function Summary({ checks, past }: { checks: CheckDetail[]; past: PastDay }) {
  const [m, kit, format] = [useMessages(checksPageMessages), useMessages(kitMessages), useFormat()]
  const known = checks.flatMap((check) => past.get(fullKey(check))?.uptime ?? [])
  return (
    <div className="check-summary">
      <StatStrip>
        {STATES.map((state) => {
          const count = checks.filter((check) => check.state === state).length
          const needsAttention = count > 0 && (state === 'failing' || state === 'unknown')
          return (
            <Stat
              key={state}
              label={kit.checkState[state]}
              value={count}
              tone={needsAttention ? CHECK_TONES[state] : undefined}
            />
          )
        })}
        <Stat
          label={m.meanUptime}
          value={format.percent(known.reduce((sum, uptime) => sum + uptime, 0) / known.length)}
        />
      </StatStrip>
    </div>
  )
}

export default function ChecksPage() {
  const [m, shell] = [useMessages(checksPageMessages), useMessages(shellMessages)]
  const list = useMerged('checks.list', { throttleMs: LIST_THROTTLE_MS })
  const files = useQuery('checks.problems', {}, { throttleMs: FILES_THROTTLE_MS }).data
  const workspaces = useQuery('checks.workspaces', {}, { throttleMs: FILES_THROTTLE_MS }).data ?? []
  const past = usePastDay(list.data ?? [])
  const runAll = useActionOnEach('checks.run')
  const computer = useComputer()
  const [[key], [checkOn]] = [useRouteParam('check'), useRouteParam('checkOn')]
  const selected = key && fullKey({ key, computer: checkOn ?? computer })
  const select = (check?: CheckDetail) =>
    setRouteParams({ check: null, checkOn: null, ...(check && placeOfCheck(check)) })
  const [opened, open] = useState<Opened>()
  const shown = list.data?.find((check) => fullKey(check) === selected)

  const add = (variant?: 'primary') => (
    <Button variant={variant} icon={Plus} onClick={() => open({ dialog: 'add' })}>
      {m.add}
    </Button>
  )
  const actions = (
    <>
      <ExportChecks />
      <Button
        icon={RotateCw}
        pending={runAll.pending}
        onClick={() => runAll.run([{ computer }, ...(list.data ?? []).filter(({ lost }) => !lost)], () => ({}))}
      >
        {m.runAll}
      </Button>
      {add('primary')}
    </>
  )

  return (
    <Page title={shell.pages.checks} actions={actions}>
      <Problems problems={files?.problems ?? []} />
      <TrustRequests workspaces={workspaces} open={open} />
      <Questions checks={list.data ?? []} onSelect={select} />
      <Loaded query={list}>
        {(checks) => (
          <>
            {checks.length > 0 && <Summary checks={checks} past={past} />}
            {checks.length > 0 && (
              <CheckList checks={checks} past={past} selected={selected} onSelect={select} open={open} />
            )}
            {files && checks.every((check) => check.source === 'builtIn') && (
              <Card>
                <EmptyState icon={Radar} title={m.inviteTitle} action={add()}>
                  <p className="wrap">{m.inviteText(files.file)}</p>
                </EmptyState>
              </Card>
            )}
          </>
        )}
      </Loaded>
      {list.data && <Interlocks checks={beside({ computer }, list.data)} />}
      <DevicesElsewhere />
      <WorkspaceList workspaces={workspaces} open={open} />
      {shown && (
        <OnComputer key={selected} id={shown.computer}>
          <PageBoundary>
            <CheckPanel check={shown} open={open} onClose={() => select()} />
          </PageBoundary>
        </OnComputer>
      )}
      {opened && (
        <OnComputer id={opened.computer}>
          <OpenedDialog opened={opened} onClose={() => open(undefined)} />
        </OnComputer>
      )}
    </Page>
  )
}
