import { pluginSchema } from '#shared/config/plugin'
import type { PluginSettings } from '#shared/config/plugin'
import { resolveSettings } from '#shared/config/resolve'
import { valueAt } from '#shared/input/json-path'
import { formatIssue, formatProblem } from '#shared/input/problem'
import type { Issue, JsonPath } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { configFile, languageIn } from '#shared/node/config-file'
import { onFileSaved } from '#shared/node/live-file'
import type { LiveFile } from '#shared/node/live-file'
import { systemLanguage } from '#shared/node/system-language'
import { isRecord } from '#shared/records'
import { createSignal } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { contained } from './contain'
import type { LiveSettings } from './services'

const ROW_NAME = 'cordis.patch.yml'

interface Loaded {
  current: PluginSettings
  fileBroken: boolean
  mistakes: JsonPath[]
  overridden: string[]
  /** The mistakes in words. */
  problems: string[]
}

export interface PluginSettingsStore extends LiveSettings {
  readonly problems: string[]
  /** Takes this profile's row, and follows the file until disposed. */
  follow(row: unknown): Dispose
}

/** A row overrides single keys, also inside a section. A list is replaced whole. */
function overlay(base: unknown, top: unknown): unknown {
  if (!isRecord(top) || !isRecord(base)) return top
  return { ...base, ...Object.fromEntries(Object.entries(top).map(([key, item]) => [key, overlay(base[key], item)])) }
}

/** Whether `watchOnly` is still in the file, under something that was meant to be `plugin`. */
const isMisspelt = (whole: unknown) =>
  isRecord(whole) && [whole, ...Object.values(whole)].some((section) => valueAt(section, ['watchOnly']) === true)

function loadIn(fallback: Language, file: LiveFile, row: unknown, previous?: Loaded): Loaded {
  const content = file.read(fallback)
  const language = languageIn(content.value) ?? fallback
  const fromFile = valueAt(content.value, ['plugin'])

  const resolve = (raw: unknown) =>
    resolveSettings(pluginSchema, raw, { language, env: process.env, previous: previous?.current })
  const overrides = isRecord(row) ? row : {}
  const overridden = Object.keys(overrides)
  const fileIsWrong = fromFile !== undefined && !isRecord(fromFile)
  const { value, issues } = resolve(overlay(fileIsWrong ? previous?.current : (fromFile ?? {}), overrides))
  const fileIssues = fileIsWrong ? resolve(fromFile).issues : []
  const rowIssues = row == null || isRecord(row) ? [] : resolve(row).issues

  const isInRow = ({ path }: Issue) => valueAt(overrides, path) !== undefined
  const inFile = [...fileIssues, ...issues.filter((issue) => !isInRow(issue))]
  const problems = [
    ...content.problems(inFile.map(({ path, message }) => ({ path: ['plugin', ...path], message }))).map(formatProblem),
    ...[...rowIssues, ...issues.filter(isInRow)].map((issue) => `${ROW_NAME}: ${formatIssue(issue)}`),
  ]
  const mistakes = [...fileIssues, ...rowIssues, ...issues].map((issue) => issue.path)

  // A misspelt `watchOnly` is only an unknown key. While there is a mistake, it ends only by an explicit `false`.
  const stated = valueAt(overrides, ['watchOnly']) ?? valueAt(fromFile, ['watchOnly'])
  const keepsWatching =
    previous?.current.watchOnly && stated === undefined && (mistakes.length > 0 || isMisspelt(content.value))
  const current = keepsWatching ? { ...value, watchOnly: true } : value
  return { current, fileBroken: content.problem !== undefined, mistakes, overridden, problems }
}

/** Asking Windows for its language is slow, so that waits until there is a mistake to word. */
function load(file: LiveFile, row: unknown, previous?: Loaded): Loaded {
  const loaded = loadIn('en', file, row, previous)
  return loaded.problems.length === 0 ? loaded : loadIn(systemLanguage(), file, row, previous)
}

export function openSettings(path: string, firstRow: unknown, profile?: string): PluginSettingsStore {
  const changed = createSignal()
  const file = configFile(path)
  let row = firstRow
  let followed = false
  const store = {
    ...load(file, row),
    profile,
    onChange: changed.on,
    follow(nextRow: unknown) {
      row = nextRow
      if (followed) reload()
      followed = true
      return onFileSaved(path, reload)
    },
  }
  const stateOf = ({ current, fileBroken, mistakes, overridden, problems }: Loaded) =>
    JSON.stringify([current, fileBroken, mistakes, overridden, problems])
  const reload = contained('reading the settings', () => {
    const loaded = load(file, row, store)
    if (stateOf(loaded) === stateOf(store)) return
    Object.assign(store, loaded)
    changed.emit()
  })
  return store
}
