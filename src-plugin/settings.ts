import { dirname } from 'node:path'
import { namesNotIn, settingsInForce } from '#shared/config/in-force'
import { objectsBelow, rulesInForce } from '#shared/config/lists-in-force'
import { pluginSchema } from '#shared/config/plugin'
import type { PluginSettings } from '#shared/config/plugin'
import { resolveSettings } from '#shared/config/resolve'
import { idOf } from '#shared/config/rule-reading'
import { formatIssue, formatProblem } from '#shared/input/problem'
import { ruleMessages } from '#shared/messages/control-rules'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import { configFile, keptRules, languageIn } from '#shared/node/config-file'
import { stampOf } from '#shared/node/json-file'
import type { KeptCopy } from '#shared/node/kept-copy'
import type { LiveFile } from '#shared/node/live-file'
import { systemLanguage } from '#shared/node/system-language'
import { isRecord } from '#shared/records'
import { createSignal } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { contained } from './contain'
import type { LiveSettings } from './services'

const ROW_NAME = 'cordis.patch.yml'
/** Calls that come closer together than this share one look at the file. */
const SAME_MOMENT_MS = 2

interface Loaded {
  current: PluginSettings
  /** The mistakes in words. */
  problems: string[]
  ruleProblems: string[]
}

interface Sources {
  file: LiveFile
  row: unknown
  /** The rules of this profile's row. */
  rowCopy: KeptCopy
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

/** The row over the file's settings. Its rules are kept by the same policy as the file's. */
function applyRow(base: PluginSettings, { row, rowCopy }: Sources, language: Language, previous = base) {
  const { env } = process
  const { feedforward: listed, ...others } = isRecord(row) ? row : {}
  const isEmpty = row == null || (isRecord(row) && Object.keys(row).length === 0)
  const issues = isEmpty ? [] : resolveSettings(pluginSchema, row, { language, env }).issues
  const hasMistakes = issues.length > 0
  const overlaid = overlay({ ...base, feedforward: [] }, others)
  const value = isEmpty ? base : resolveSettings(pluginSchema, overlaid, { language, env, previous }).value

  const replacesRules = Array.isArray(listed)
  const strays = hasMistakes ? objectsBelow(row) : []
  const rules = rulesInForce({ listed, earlier: rowCopy.read(), strays, hasMistakes }, env)
  rowCopy.keep(rules.keep.length > 0 ? rules.keep : undefined)
  // A misspelt `watchOnly` is only an unknown key. While there is a mistake, it ends only by an explicit `false`.
  const watchOnly = value.watchOnly || (hasMistakes && previous.watchOnly && others.watchOnly === undefined)
  // The app runs only the stop actions of config.json.
  const own = rules.value.map(({ stop: _stop, ...rule }) => rule)
  const message = ruleMessages[language].stopInProfile
  const unrun = rules.value.flatMap(({ stop }, index) =>
    stop ? { path: ['feedforward', index, 'stop'], message } : [],
  )
  return {
    current: { ...value, watchOnly, feedforward: [...(replacesRules ? [] : base.feedforward), ...own] },
    issues: [...issues, ...unrun],
    replacesRules,
    touchesRules: namesNotIn(listed, rules.keep).length > 0 || issues.some(({ path }) => path[0] === 'feedforward'),
  }
}

function loadIn(fallback: Language, sources: Sources, previous?: Loaded): Loaded {
  const { file, rowCopy } = sources
  const content = file.read(fallback)
  const language = languageIn(content) ?? fallback
  if (content.problem && language !== fallback) return loadIn(language, sources, previous)
  const { settings, issues, keep, held } = settingsInForce(content, language, process.env)
  const unkept = file.keep(keep, language).map(formatProblem)
  if (rowCopy.failure) unkept.push(`${ROW_NAME}: ${inputMessages[language].notKept(rowCopy.failure)}`)
  const row = applyRow(settings.plugin, sources, language, previous?.current)

  // The other sections are the app's to report, and their variables may well be set for the app alone.
  const own = issues.filter(({ path }) => path[0] === 'plugin')
  const inRules = own.filter(({ path }) => path[1] === 'feedforward')
  const inRow = row.issues.map((issue) => `${ROW_NAME}: ${formatIssue(issue)}`)
  const inFile = content.problems(inRules.length > 0 ? inRules : issues).map(formatProblem)
  const touchesRules = !row.replacesRules && (held.rules.length > 0 || inRules.length > 0)
  const causes = [...(touchesRules ? inFile.slice(0, 1) : []), ...(row.touchesRules ? inRow.slice(0, 1) : [])]
  const names = [...new Set(row.current.feedforward.map(idOf))]
  return {
    current: row.current,
    problems: [...content.problems(own, [...held.rules, ...held.channels]).map(formatProblem), ...inRow, ...unkept],
    ruleProblems: causes.map((cause) => ruleMessages[language].meanwhile(cause, names)),
  }
}

/** Asking Windows for its language is slow, so that waits until there is a mistake to word. */
function load(sources: Sources, previous?: Loaded): Loaded {
  const loaded = loadIn('en', sources, previous)
  const isFine = loaded.problems.length + loaded.ruleProblems.length === 0
  return isFine || systemLanguage() === 'en' ? loaded : loadIn(systemLanguage(), sources, previous)
}

export function openSettings(path: string, row: unknown, profile?: string): PluginSettingsStore {
  const changed = createSignal()
  let saving: Promise<unknown> = Promise.resolve()
  let failing = false
  function save(copy: string, text: string) {
    // Seldom needed, and slow enough to load that DSH's start would show it.
    const saved = import('#shared/node/write-file').then(({ savePrivateCopy }) => savePrivateCopy(copy, text))
    // Reading again reports a failure, or its end. It also saves again, so the same outcome must not start another round.
    const settle = (fails: boolean) => {
      if (fails !== failing) setImmediate(reload)
      failing = fails
    }
    saving = saved.then(
      () => settle(false),
      () => settle(true),
    )
    return saved
  }
  const rowCopy = keptRules(dirname(path), `profile-${encodeURIComponent(profile ?? '')}`, save)
  const sources = { file: configFile(path, save), row, rowCopy }
  let followed = false
  let looked = { at: -Infinity, stamp: stampOf(path) }
  const store = {
    ...load(sources),
    onChange: changed.on,
    saved: () => saving,
    catchUp() {
      const [before, at] = [looked, performance.now()]
      if (at - before.at < SAME_MOMENT_MS) return
      looked = { at, stamp: stampOf(path) }
      // A file that cannot be used may be in the middle of a save. The poll reports it if it stays so.
      if (looked.stamp !== before.stamp && !sources.file.read('en').problem) reload()
    },
    follow(nextRow: unknown) {
      sources.row = nextRow
      if (followed) reload()
      followed = true
      return sources.file.follow(reload)
    },
  }
  const stateOf = ({ current, problems, ruleProblems }: Loaded) => JSON.stringify([current, problems, ruleProblems])
  const reload = contained('reading the settings', () => {
    const loaded = load(sources, store)
    if (stateOf(loaded) === stateOf(store)) return
    Object.assign(store, loaded)
    changed.emit()
  })
  return store
}
