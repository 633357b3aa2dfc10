import { useState } from 'react'
import type { ReactNode } from 'react'
import type { SettingsView } from '#shared/api/settings'
import { isTimeOfDay } from '#shared/config/alerts'
import { valueAt } from '#shared/input/json-path'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { useTask } from '../store/action'
import { useEditSetting } from '../store/edit-settings'
import { useMessages } from '../store/language'
import { Field, Segmented, Switch } from '../ui/form'
import { DraftInput } from './draft-input'
import { readNumber, shownNumber, unitName } from './number-setting'
import type { NumberRow, Row } from './rows'
import { ShrinkDialog } from './shrink-dialog'

interface Props<Kind = Row> {
  row: Kind
  settings: SettingsView['settings']
}

const MORNING = '08:00'
const NIGHT = { from: '22:00', to: '07:00' }
/** The kinds of alert that leave an agent idle until the person comes. */
const HELD_UP = ['waiting', 'error', 'stuck', 'died']
const AWAKE = { never: false, onMains: undefined, always: true }
const LANGUAGE_NAMES = { en: 'English', 'zh-CN': '简体中文' }

/** Saves a row's value, or with `key` a part of it. */
function useSave(row: Row) {
  const edit = useEditSetting()
  return useTask((value: unknown, ...key: string[]) => edit([...row.path.split('.'), ...key], value), { inline: true })
}

function SettingField({ row, error, children }: { row: Row; error?: string; children: ReactNode }) {
  const { label, hint } = useMessages(settingsMessages).rows[row.path]
  return (
    <Field label={label} hint={hint} error={error?.replace(`${row.path}: `, '')} inline>
      {children}
    </Field>
  )
}

function QuietHoursSetting({ row, settings }: Props) {
  const m = useMessages(settingsMessages)
  const save = useSave(row)
  const [wrong, setWrong] = useState({ from: false, to: false })
  const hours = settings.alerts.quietHours
  const isOn = hours !== undefined && hours.enabled !== false

  async function saveTime(end: 'from' | 'to', typed: string) {
    const text = typed.normalize('NFKC').trim()
    setWrong((now) => ({ ...now, [end]: !isTimeOfDay(text) }))
    return isTimeOfDay(text) && save.run(text, end)
  }
  function turn(on: boolean) {
    setWrong({ from: false, to: false })
    void (hours ? save.run(on, 'enabled') : save.run(NIGHT))
  }
  const time = (end: 'from' | 'to', label: string) =>
    isOn && (
      <DraftInput
        id={undefined}
        className="input setting-time"
        aria-label={label}
        aria-invalid={wrong[end]}
        value={hours[end]}
        onCommit={(text) => saveTime(end, text)}
      />
    )
  return (
    <SettingField row={row} error={wrong.from || wrong.to ? m.notATime : save.error}>
      {time('from', m.quietFrom)}
      {isOn && '–'}
      {time('to', m.quietTo)}
      <Switch value={isOn} onChange={turn} />
    </SettingField>
  )
}

/** A time of day that is off while it is not set. */
function DailyTimeSetting({ row, settings }: Props) {
  const m = useMessages(settingsMessages)
  const save = useSave(row)
  const [wrong, setWrong] = useState(false)
  const time = valueAt(settings, row.path.split('.'))

  async function commit(typed: string | undefined) {
    const text = typed?.normalize('NFKC').trim() || undefined
    const isWrong = text !== undefined && !isTimeOfDay(text)
    setWrong(isWrong)
    return !isWrong && save.run(text)
  }
  return (
    <SettingField row={row} error={wrong ? m.notATime : save.error}>
      {typeof time === 'string' && (
        <DraftInput
          id={undefined}
          className="input setting-time"
          aria-label={m.timeOfDay}
          aria-invalid={wrong}
          value={time}
          onCommit={commit}
        />
      )}
      <Switch value={time !== undefined} onChange={(on) => void commit(on ? MORNING : undefined)} />
    </SettingField>
  )
}

function NumberSetting({ row, settings }: Props<NumberRow>) {
  const m = useMessages(settingsMessages)
  const edit = useEditSetting()
  const path = row.path.split('.')
  const stored = valueAt(settings, path)
  const { currency } = settings.prices
  const [lower, setLower] = useState<{ value?: number; inForce: number }>()
  const save = useTask(
    async (typed: string | { value?: number }) => {
      if (typeof typed !== 'string') return edit(path, typed.value)
      const { value, inForce = Infinity } = readNumber(row, typed, currency, m)
      return path[0] === 'history' && inForce < Number(stored) ? setLower({ value, inForce }) : edit(path, value)
    },
    { inline: true },
  )
  return (
    <SettingField row={row} error={save.error}>
      <span className="setting-number">
        <DraftInput
          inputMode="decimal"
          placeholder={m.none}
          value={typeof stored === 'number' ? String(shownNumber(row, stored)) : ''}
          onCommit={save.run}
        />
        {row.unit && <span className="muted small">{unitName(row, currency, m)}</span>}
      </span>
      {lower && (
        <ShrinkDialog
          limit={lower.inForce}
          isDays={row.unit === 'days'}
          onConfirm={() => save.run(lower).then(() => setLower(undefined))}
          onClose={() => setLower(undefined)}
        />
      )}
    </SettingField>
  )
}

function ChoiceSetting({ row, settings }: Props) {
  const m = useMessages(settingsMessages)
  const save = useSave(row)
  const value = valueAt(settings, row.path.split('.'))

  const { label } = m.rows[row.path]

  function control() {
    if (row.kind === 'keepAwake') {
      const names = Object.keys(AWAKE) as (keyof typeof AWAKE)[]
      const options = names.map((name) => ({ value: name, label: m.awake[name] }))
      const chosen = names.find((name) => AWAKE[name] === value) ?? 'onMains'
      return <Segmented label={label} value={chosen} options={options} onChange={(name) => save.run(AWAKE[name])} />
    }
    if (row.kind === 'choice') {
      const names: Record<string, string> = { system: m.system, ...m.themes, ...LANGUAGE_NAMES }
      const options = row.choices.map((choice) => ({ value: choice, label: names[choice] ?? String(choice) }))
      return <Segmented label={label} value={value as string | number} options={options} onChange={save.run} />
    }
    if (row.kind === 'switch') return <Switch value={value === true} onChange={save.run} />
    const except: string[] = settings.alerts.quietHours?.except ?? []
    const others = except.filter((kind) => !HELD_UP.includes(kind))
    const isOn = HELD_UP.every((kind) => except.includes(kind))
    return <Switch value={isOn} onChange={(on) => save.run(on ? [...others, ...HELD_UP] : others)} />
  }
  return (
    <SettingField row={row} error={save.error}>
      {control()}
    </SettingField>
  )
}

export function Setting({ row, settings }: Props) {
  if (row.kind === 'number') return <NumberSetting row={row} settings={settings} />
  if (row.kind === 'dailyTime') return <DailyTimeSetting row={row} settings={settings} />
  return row.kind === 'quietHours' ? (
    <QuietHoursSetting row={row} settings={settings} />
  ) : (
    <ChoiceSetting row={row} settings={settings} />
  )
}
