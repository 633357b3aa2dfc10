import { likelyWord } from '#shared/input/explain-issue'
import type { Issue, JsonPath, Problem } from '#shared/input/problem'
import type { Versions } from '#shared/input/versions'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import type { JsonFile } from '#shared/node/json-file'
import { copyOf } from '#shared/node/kept-copy'
import type { SaveCopy } from '#shared/node/kept-copy'
import { LiveFile } from '#shared/node/live-file'
import type { LiveFormat } from '#shared/node/live-file'
import { isRecord } from '#shared/records'

export const MAX_CHECKS = 20_000
const MAX_PROBLEMS = 50

/** One item of a checks file, not yet validated. */
export interface Entry {
  id: string
  /** The id comes from its position, so it would change if an earlier entry went. */
  positional: boolean
  path: JsonPath
  written: unknown
}

export interface EntryList {
  entries: Entry[]
  /** Where the list is in the file. */
  path: JsonPath
}

function identify(items: unknown[], path: JsonPath): Entry[] {
  const taken = new Set<string>()
  return items.map((written, index) => {
    const given = isRecord(written) ? written.id : undefined
    const named = typeof given === 'string' || typeof given === 'number' ? String(given).trim() : ''
    let id = named || `check-${index}`
    while (taken.has(id)) id = `${id}-${index}`
    taken.add(id)
    return { id, positional: id !== named, path: [...path, index], written }
  })
}

const itemsOf = (value: unknown) => (isRecord(value) ? value.checks : value)

/** Finds the checks in a file's value: a bare list, or `checks` beside any other keys. */
export function listEntries(value: unknown, maxChecks: number, language: Language): EntryList | Issue {
  const t = checkFileMessages[language]
  const items = itemsOf(value)
  if (!Array.isArray(items)) {
    const near = isRecord(value) && Object.keys(value).find((key) => key !== 'checks' && likelyWord(key, ['checks']))
    return near
      ? { path: [near], message: inputMessages[language].unknownKey + inputMessages[language].didYouMean('checks') }
      : { path: [], message: t.noList }
  }
  if (items.length > maxChecks) return { path: [], message: t.tooManyChecks(maxChecks) }
  const path = items === value ? [] : ['checks']
  return { entries: identify(items, path), path }
}

export interface ChecksDocument {
  /** Undefined when the file cannot be used. */
  entries?: Entry[]
  versions: Versions
  /** The file's own mistake, if it has one, and then these, each with its line. The first names what is `held`. */
  problems(issues: Issue[], held?: string[]): Problem[]
}

const formatOf = (maxChecks: number, maxBytes?: number): LiveFormat => ({
  misfit(value, language) {
    const list = listEntries(value, maxChecks, language)
    return 'entries' in list ? undefined : list
  },
  mustStay: (value) => (itemsOf(value) as unknown[]).length > 0,
  maxBytes,
})

export const checksFile = (path: string, maxChecks = MAX_CHECKS, maxBytes?: number): LiveFile =>
  new LiveFile(path, formatOf(maxChecks, maxBytes))

/** The user's own, whose checks outlast a mistake and a restart. The command line gives no `save`. */
export const ownChecksFile = (path: string, save?: SaveCopy): LiveFile =>
  new LiveFile(path, formatOf(MAX_CHECKS), copyOf(path, save))

export function entriesIn(value: unknown): Entry[] {
  const list = listEntries(value, Infinity, 'en')
  return 'entries' in list ? list.entries : []
}

/** `document` stands in for what is on the disk. */
export function readEntries(file: LiveFile, language: Language, document?: JsonFile): ChecksDocument {
  const { problem, problems, ...versions } = file.read(language, document)
  return {
    entries: problem ? undefined : entriesIn(versions.current),
    versions,
    problems(issues, held) {
      const shown = problems(issues.slice(0, MAX_PROBLEMS), held)
      const rest = problem ? 0 : issues.length - shown.length
      return rest ? [...shown, { file: file.path, message: checkFileMessages[language].moreProblems(rest) }] : shown
    },
  }
}

export const issuesWithin = (entry: Entry, issues: Issue[]): Issue[] =>
  issues.map(({ path, message }) => ({ path: [...entry.path, ...path], message }))
