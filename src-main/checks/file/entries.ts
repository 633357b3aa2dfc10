import { likelyWord } from '#shared/input/explain-issue'
import type { Issue, JsonPath, Problem } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import type { JsonFile } from '#shared/node/json-file'
import { LiveFile } from '#shared/node/live-file'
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
  /** Undefined when the file cannot be used and never could. */
  entries?: Entry[]
  /** The file's own mistake, if it has one, and then these, each with its line. */
  problems(issues: Issue[]): Problem[]
}

export function checksFile(path: string, maxChecks = MAX_CHECKS, maxBytes?: number): LiveFile {
  return new LiveFile(path, {
    misfit(value, language) {
      const list = listEntries(value, maxChecks, language)
      return 'entries' in list ? undefined : list
    },
    mustStay: (value) => (itemsOf(value) as unknown[]).length > 0,
    maxBytes,
  })
}

/** `document` stands in for what is on the disk. */
export function readEntries(file: LiveFile, language: Language, document?: JsonFile): ChecksDocument {
  const { value, problem, problems } = file.read(language, document)
  const list = listEntries(value, Infinity, language)
  return {
    entries: 'entries' in list ? list.entries : problem ? undefined : [],
    problems(issues) {
      const shown = problems(issues.slice(0, MAX_PROBLEMS))
      const rest = problem ? 0 : issues.length - shown.length
      return rest ? [...shown, { file: file.path, message: checkFileMessages[language].moreProblems(rest) }] : shown
    },
  }
}

export const issuesWithin = (entry: Entry, issues: Issue[]): Issue[] =>
  issues.map(({ path, message }) => ({ path: [...entry.path, ...path], message }))
