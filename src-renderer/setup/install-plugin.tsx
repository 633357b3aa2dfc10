import { useState } from 'react'
import type { Profile } from '#shared/api/setup'
import { setupPanelMessages } from '#shared/messages/dashboard-setup'
import { setupMessages } from '#shared/messages/setup'
import { VERSION } from '#shared/version'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { Notice } from '../ui/feedback'
import { Checkbox, Segmented } from '../ui/form'
import { Status } from '../ui/status'

/** The profiles that `dsh plugin` can change, and the offer to put the plugin in those that lack it. */
export function InstallPlugin({ profiles, watchOnly }: { profiles: Profile[]; watchOnly: boolean }) {
  const m = useMessages(setupPanelMessages)
  const t = useMessages(setupMessages)
  const install = useAction('setup.installPlugin', { done: m.installed, inline: true })
  const [skipped, setSkipped] = useState<string[]>([])
  const [mode, setMode] = useState(watchOnly ? 'watchOnly' : 'full')
  const lacking = profiles.filter(({ plugin }) => plugin !== VERSION)
  const chosen = lacking.map(({ name }) => name).filter((name) => !skipped.includes(name))
  const switchedOff = [...new Set(profiles.flatMap(({ switchedOffIn }) => switchedOffIn ?? []))]
  const describe = (plugin: string | null) =>
    plugin === VERSION ? m.connected : plugin ? m.otherVersion(plugin) : m.missing

  return (
    <>
      <ul className="setup-profiles">
        {profiles.map(({ name, plugin, switchedOffIn }) => (
          <li key={name}>
            <Checkbox
              value={plugin === VERSION || chosen.includes(name)}
              disabled={plugin === VERSION}
              onChange={(wanted) => setSkipped(wanted ? skipped.filter((other) => other !== name) : [...skipped, name])}
            >
              {m.profile(name)}
            </Checkbox>
            <Status tone={plugin === VERSION && !switchedOffIn ? 'ok' : plugin ? 'warning' : 'idle'}>
              {switchedOffIn ? m.switchedOff : describe(plugin)}
            </Status>
          </li>
        ))}
      </ul>
      {switchedOff.map((file) => (
        <Notice key={file} tone="warning">
          {t.switchOnFix(file)}
        </Notice>
      ))}
      {install.error && <Notice tone="critical">{install.error}</Notice>}
      {lacking.length === 0 ? (
        switchedOff.length === 0 && <p className="muted">{m.allSet}</p>
      ) : (
        <div className="row-wrap">
          <Segmented<string>
            label={m.mode}
            value={mode}
            onChange={setMode}
            options={[
              { value: 'full', label: m.full },
              { value: 'watchOnly', label: m.watchOnly },
            ]}
          />
          <p className="muted small setup-hint">{mode === 'full' ? m.fullHint : m.watchOnlyHint}</p>
          <Button
            variant="primary"
            disabled={chosen.length === 0}
            pending={install.pending}
            onClick={() => install.run({ profiles: chosen, watchOnly: mode === 'watchOnly' })}
          >
            {lacking.every(({ plugin }) => plugin) ? m.update : m.install}
          </Button>
        </div>
      )}
    </>
  )
}
