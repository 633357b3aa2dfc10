import { resolveConfig, settingsInForce } from '#shared/config/in-force'
import { givenName } from '#shared/config/lists-in-force'
import type { Settings } from '#shared/config/settings'
import { valueAt } from '#shared/input/json-path'
import { parseJson } from '#shared/input/parse-json'
import { formatIssue, formatProblem } from '#shared/input/problem'
import type { Problem } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { configFile, languageIn } from '#shared/node/config-file'
import { editJsonFile } from '#shared/node/edit-json-file'
import type { JsonEdit } from '#shared/node/edit-json-file'
import type { LiveFile } from '#shared/node/live-file'
import { savePrivateCopy } from '#shared/node/write-file'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'

export interface LoadedSettings {
  current: Settings
  language: Language
  problems: Problem[]
  /** The channels that are not in force as the file has them, each with the mistake that is to blame. */
  wrongChannels: { id: string; error: string }[]
  /** Each mistake in the file's value, without its line. */
  mistakes: string[]
}

export interface SettingsStore extends Readonly<LoadedSettings> {
  onChange: Subscribe
  /** Saves and applies at once. Throws, saving nothing, if an edit would bring a new mistake. */
  edit(edits: readonly JsonEdit[]): void
  close(): void
}

export function loadSettings(file: LiveFile, systemLanguage: Language, previous?: LoadedSettings): LoadedSettings {
  const content = file.read(previous?.language ?? systemLanguage)
  const language = languageIn(content) ?? systemLanguage
  // A file that does not parse is worded before its language is known.
  if (content.problem && language !== (previous?.language ?? systemLanguage)) return loadSettings(file, language)
  const { settings, issues, keep, held } = settingsInForce(content, language, process.env)
  const problems = [
    ...content.problems(issues, [...held.rules, ...held.channels, ...held.computers]),
    ...file.keep(keep, language),
  ]

  const inChannels = issues.filter(({ path }) => path[0] === 'channels')
  const written = inChannels.map((issue) => ({
    id: givenName(valueAt(content.current, issue.path.slice(0, 2))) ?? 'channels',
    error: formatProblem(content.problems([issue])[0]!),
  }))
  const absent = held.channels
    .filter((id) => !written.some((wrong) => wrong.id === id))
    .map((id) => ({ id, error: formatProblem(content.problems(issues)[0]!) }))
  return {
    current: settings,
    language,
    problems,
    wrongChannels: [...written, ...absent],
    mistakes: issues.map(formatIssue),
  }
}

export function openSettings(path: string, systemLanguage: Language): SettingsStore {
  const file = configFile(path, savePrivateCopy)
  const changed = createSignal()

  function reload() {
    Object.assign(store, loadSettings(file, systemLanguage, store))
    changed.emit()
  }

  function refuseNewMistakes(text: string) {
    const document = parseJson(path, text, store.language)
    if (document.kind === 'broken') throw new Error(document.problem.message)
    const mistakes = resolveConfig(document.value, store.language, process.env).issues.map(formatIssue)
    // A mistake in a list item moves when an item before it is removed.
    const unplaced = (message: string) => message.replaceAll(/\[\d+\]/g, '')
    const known = store.mistakes.map(unplaced)
    const isKnown = (message: string) => known.includes(message) && known.splice(known.indexOf(message), 1)
    const fresh = mistakes.filter((message) => !isKnown(unplaced(message)))
    if (fresh.length) throw new Error(fresh.join('\n'))
  }

  const close = file.follow(reload)
  const store: SettingsStore = {
    ...loadSettings(file, systemLanguage),
    onChange: changed.on,
    edit(edits) {
      file.refuseIfGone(store.language)
      editJsonFile(path, edits, store.language, refuseNewMistakes)
      file.noteEdit()
      reload()
    },
    close,
  }
  return store
}
