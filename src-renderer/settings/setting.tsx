import { useState } from 'react'
import type { ComponentProps } from 'react'
import type { SettingsView } from '#shared/api/settings'
import { valueAt } from '#shared/input/json-path'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { useTask } from '../store/action'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { Field, Segmented, Switch, TextInput } from '../ui/form'
import type { Row } from './rows'
import { typedNumber } from './typed-number'

type Settings = SettingsView['settings']
type QuietHours = Settings['alerts']['quietHours']

const NIGHT = { from: '22:00', to: '07:00' }
/** The kinds of alert that leave an agent idle until the person comes. */
const HELD_UP = ['waiting', 'error', 'stuck', 'died']
const LANGUAGE_NAMES = { en: 'English', 'zh-CN': '简体中文' }

interface DraftInputProps extends Omit<ComponentProps<typeof TextInput>, 'onChange'> {
  /** Resolves with whether it was saved. Text that was not stays, to be corrected. */
  onCommit(text: string): Promise<unknown>
}

/** Saves on Enter and on leaving the field. */
function DraftInput({ value, onCommit, ...rest }: DraftInputProps) {
  const [draft, setDraft] = useState<string>()
  async function commit() {
    if (draft !== undefined && (await onCommit(draft))) setDraft((now) => (now === draft ? undefined : now))
  }
  return (
    <TextInput
      value={draft ?? value}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
      {...rest}
    />
  )
}

function QuietHoursControl({
  hours,
  save,
}: {
  hours: QuietHours
  save(value: unknown, key?: string): Promise<unknown>
}) {
  const m = useMessages(settingsMessages)
  const time = (end: 'from' | 'to', label: string) =>
    hours && (
      <DraftInput
        id={undefined}
        className="input setting-time"
        aria-label={label}
        value={hours[end]}
        onCommit={(text) => save(text, end)}
      />
    )
  return (
    <>
      {time('from', m.quietFrom)}
      {hours && '–'}
      {time('to', m.quietTo)}
      <Switch value={!!hours} onChange={(on) => save(on ? NIGHT : undefined)} />
    </>
  )
}

export function Setting({ row, settings }: { row: Row; settings: Settings }) {
  const m = useMessages(settingsMessages)
  const call = useCall()
  const path = row.path.split('.')
  const value = valueAt(settings, path)
  const { label, hint } = m.rows[row.path]
  const save = useTask(
    async (next: unknown, key?: string) => {
      if (next === null) throw new Error(m.notANumber)
      await call('settings.edit', { edits: [{ path: key ? [...path, key] : path, value: next }] })
    },
    { inline: true },
  )

  function control() {
    switch (row.kind) {
      case 'switch':
        return <Switch value={value === true} onChange={save.run} />
      case 'quietHours':
        return <QuietHoursControl hours={settings.alerts.quietHours} save={save.run} />
      case 'quietExceptions': {
        const except: string[] = settings.alerts.quietHours?.except ?? []
        const others = except.filter((kind) => !HELD_UP.includes(kind))
        const isOn = HELD_UP.every((kind) => except.includes(kind))
        return <Switch value={isOn} onChange={(on) => save.run(on ? [...others, ...HELD_UP] : others)} />
      }
      case 'choice': {
        const names: Record<string, string> = { system: m.system, ...m.themes, ...LANGUAGE_NAMES }
        const options = row.choices.map((choice) => ({ value: choice, label: names[choice] ?? String(choice) }))
        return <Segmented label={label} value={value as string | number} options={options} onChange={save.run} />
      }
      case 'number': {
        const scale = row.unit === 'share' ? 100 : 1
        const units = { ...m.units, share: m.units.percent, currency: settings.prices.currency }
        const scaled = (number: number, factor: number) => Number((number * factor).toPrecision(15))
        const commit = (text: string) => {
          const typed = text.trim() ? typedNumber(text) : undefined
          return save.run(typed && scaled(typed, 1 / scale))
        }
        return (
          <span className="setting-number">
            <DraftInput
              inputMode="decimal"
              placeholder={m.none}
              value={typeof value === 'number' ? String(scaled(value, scale)) : ''}
              onCommit={commit}
            />
            {row.unit && <span className="muted small">{units[row.unit]}</span>}
          </span>
        )
      }
    }
  }

  return (
    <Field label={label} hint={hint} error={save.error?.replace(`${row.path}: `, '')} inline>
      {control()}
    </Field>
  )
}
