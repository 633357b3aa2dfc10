import { BellRing } from 'lucide-react'
import { useState } from 'react'
import type { SettingsView } from '#shared/api/settings'
import type { Installation } from '#shared/api/setup'
import { setupPanelMessages } from '#shared/messages/dashboard-setup'
import { setupMessages } from '#shared/messages/setup'
import { VERSION } from '#shared/version'
import { useAction, useTask } from '../store/action'
import { useEditSetting } from '../store/edit-settings'
import { useAppInfo } from '../store/app-info'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { CodeBlock, Loaded, Notice } from '../ui/feedback'
import { Checkbox } from '../ui/form'
import { Status } from '../ui/status'
import { DesktopSteps } from './desktop-steps'
import { ImportDialog } from './import-dialog'
import { InstallPlugin } from './install-plugin'
import './setup.css'

function Connect({ found, view }: { found: Installation; view: SettingsView }) {
  const m = useMessages(setupPanelMessages)
  const t = useMessages(setupMessages)
  if (found.dshVersion && found.hasPnpm) {
    return (
      <>
        <Status tone="ok">{m.found(found.dshVersion)}</Status>
        <InstallPlugin profiles={found.profiles} watchOnly={view.settings.plugin.watchOnly} />
      </>
    )
  }
  if (!found.dshVersion && found.desktopProfile) return null
  if (view.onlyShowsOthers) return <p className="muted">{m.onlyOthers}</p>
  return (
    <>
      <Notice tone="warning" title={found.dshVersion ? t.noPnpm : t.noDsh}>
        {found.dshVersion ? t.noPnpmFix : t.noDshFix}
      </Notice>
      <p className="muted">{m.thenRun}</p>
      <CodeBlock>belfry plugin install</CodeBlock>
    </>
  )
}

function OfferImport({ found }: { found: Installation }) {
  const m = useMessages(setupPanelMessages)
  const [open, setOpen] = useState(false)
  const earlier = [...new Set([...found.profiles, found.desktopProfile].flatMap((profile) => profile?.earlier ?? []))]
  if (earlier.length === 0) return null
  return (
    <>
      <Notice tone="info" title={m.earlierTitle} action={<Button onClick={() => setOpen(true)}>{m.review}</Button>}>
        {m.earlierHint(earlier.join(', '))}
      </Notice>
      {open && <ImportDialog onClose={() => setOpen(false)} />}
    </>
  )
}

function DesktopOffers({ startAtLogin }: { startAtLogin: boolean }) {
  const m = useMessages(setupPanelMessages)
  const edit = useTask(useEditSetting())
  const toast = useAction('setup.testToast', { done: m.toastSent })
  return (
    <div className="row-wrap setup-offers">
      <Checkbox value={startAtLogin} onChange={(value) => edit.run(['desktop', 'startAtLogin'], value)}>
        {m.startAtLogin}
      </Checkbox>
      <p className="muted small setup-hint">{m.startAtLoginHint}</p>
      <Button icon={BellRing} pending={toast.pending} onClick={() => toast.run({})}>
        {m.testToast}
      </Button>
    </div>
  )
}

/** How to connect DSH. Whoever shows it supplies the card and the heading. */
export function SetupPanel() {
  // The demo's settings are thrown away, so it must not offer to change the real DSH.
  return useAppInfo().demo ? <CodeBlock>belfry plugin install</CodeBlock> : <SetupSteps />
}

function SetupSteps() {
  const installation = useQuery('setup.inspect', {})
  const view = useQuery('settings.get', {}).data
  const { desktop } = useAppInfo()
  return (
    <div className="stack">
      <Loaded query={installation}>
        {(found) => (
          <>
            {view && <Connect found={found} view={view} />}
            {found.desktopProfile && found.desktopProfile.plugin !== VERSION && <DesktopSteps />}
            <OfferImport found={found} />
          </>
        )}
      </Loaded>
      {desktop && view && <DesktopOffers startAtLogin={view.settings.desktop.startAtLogin} />}
    </div>
  )
}
