import { resolveSettings } from '#shared/config/resolve'
import { settingsSchema } from '#shared/config/settings'
import type { Settings } from '#shared/config/settings'
import { parseJson } from '#shared/input/parse-json'
import { formatIssue } from '#shared/input/problem'
import type { JsonPath, Problem } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { configFile, languageIn } from '#shared/node/config-file'
import { editJsonFile } from '#shared/node/edit-json-file'
import type { JsonEdit } from '#shared/node/edit-json-file'
import { onFileSaved } from '#shared/node/live-file'
import type { LiveFile } from '#shared/node/live-file'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'

export interface LoadedSettings {
  current: Settings
  language: Language
  problems: Problem[]
}

export interface SettingsStore extends Readonly<LoadedSettings> {
  onChange: Subscribe
  /** Saves and applies at once. Throws, saving nothing, if an edit would bring a new mistake. */
  edit(edits: readonly JsonEdit[]): void
  close(): void
}

/** These hold secrets, so their references are expanded only at the moment of sending. */
const keepsReferences = (path: JsonPath) => path[0] === 'channels' || path.join('.') === 'alerts.heartbeatUrl'

const resolve = (raw: unknown, language: Language, previous?: Settings) =>
  resolveSettings(settingsSchema, raw, { language, env: process.env, previous, keepsReferences })

export function loadSettings(file: LiveFile, systemLanguage: Language, previous?: LoadedSettings): LoadedSettings {
  const content = file.read(previous?.language ?? systemLanguage)
  const language = languageIn(content.value) ?? systemLanguage
  const { value, issues } = resolve(content.value, language, previous?.current)
  return { current: value, language, problems: content.problems(issues) }
}

export function openSettings(path: string, systemLanguage: Language): SettingsStore {
  const file = configFile(path)
  const changed = createSignal()

  function reload() {
    Object.assign(store, loadSettings(file, systemLanguage, store))
    changed.emit()
  }

  function refuseNewMistakes(text: string) {
    const document = parseJson(path, text, store.language)
    if (document.kind === 'broken') throw new Error(document.problem.message)
    // Removing an item moves the mistakes of those after it.
    const anywhere = (message: string) => message.replace(/\[\d+\]/, '[]')
    const known = new Set(store.problems.map((problem) => anywhere(problem.message)))
    const mistakes = resolve(document.value, store.language).issues.map(formatIssue)
    const fresh = mistakes.filter((message) => !known.has(anywhere(message)))
    if (fresh.length) throw new Error(fresh.join('\n'))
  }

  const close = onFileSaved(path, reload)
  const store: SettingsStore = {
    ...loadSettings(file, systemLanguage),
    onChange: changed.on,
    edit(edits) {
      file.refuseIfGone(store.language)
      editJsonFile(path, edits, store.language, refuseNewMistakes)
      reload()
    },
    close,
  }
  return store
}
