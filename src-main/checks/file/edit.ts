import { isDeepStrictEqual } from 'node:util'
import type { WrittenCheck } from '#shared/api/checks'
import { formatProblem } from '#shared/input/problem'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import { editJsonFile } from '#shared/node/edit-json-file'
import type { JsonEdit } from '#shared/node/edit-json-file'
import { readJsonFile } from '#shared/node/json-file'
import { isRecord } from '#shared/records'
import { listEntries, MAX_CHECKS } from './entries'
import type { Entry, EntryList } from './entries'
import { BUILT_IN_CHECK } from './load'

/** The user's file as it is now, ready for one change. */
export interface FileEditor {
  written(id: string): WrittenCheck
  /** Replaces the check `id`, or adds one. With any issues, nothing was saved. */
  save(id: string | undefined, check: WrittenCheck): Issue[]
  delete(id: string): void
}

/** Key by key, so that the comments inside the entry survive. */
function editsToReplace({ path, written }: Entry, check: WrittenCheck): JsonEdit[] {
  if (!isRecord(written)) return [{ path, value: check }]
  return Object.keys({ ...written, ...check })
    .filter((key) => !isDeepStrictEqual(written[key], check[key]))
    .map((key) => ({ path: [...path, key], value: check[key] }))
}

function readList(file: string, language: Language): EntryList {
  const document = readJsonFile(file, language)
  if (document.kind === 'broken') throw new Error(inputMessages[language].fixFirst(formatProblem(document.problem)))
  if (document.kind === 'missing' || document.value === undefined) return { entries: [], path: ['checks'] }
  const list = listEntries(document.value, MAX_CHECKS, language)
  if ('entries' in list) return list
  throw new Error(inputMessages[language].fixFirst(formatProblem(document.locate(list))))
}

export function editChecksFile(file: string, language: Language): FileEditor {
  const t = checkFileMessages[language]
  const list = readList(file, language)
  // The built-in check runs only while the file has none, so the first change writes it out.
  const onlyBuiltIn = list.entries.length === 0
  const entries = onlyBuiltIn
    ? [{ id: BUILT_IN_CHECK.id, positional: false, path: [...list.path, 0], written: BUILT_IN_CHECK }]
    : list.entries
  const first: JsonEdit[] = onlyBuiltIn ? [{ path: [...list.path, -1], value: BUILT_IN_CHECK }] : []
  const apply = (edits: JsonEdit[]) => editJsonFile(file, [...first, ...edits], language)

  function find(id: string): Entry {
    const entry = entries.find((candidate) => candidate.id === id)
    if (!entry) throw new Error(t.noSuchCheck(id))
    return entry
  }

  return {
    written(id) {
      const { written } = find(id)
      return { ...(isRecord(written) ? written : {}), id }
    },
    save(id, check) {
      const newId = String(check.id ?? '').trim()
      if (newId !== id && entries.some((entry) => entry.id === newId))
        return [{ path: ['id'], message: t.idTaken(newId) }]
      apply(id === undefined ? [{ path: [...list.path, -1], value: check }] : editsToReplace(find(id), check))
      return []
    },
    delete(id) {
      const entry = find(id)
      if (onlyBuiltIn) throw new Error(t.builtInStays)
      // Later checks would take on another's id, and with it its history and alerts.
      const moved = entries
        .slice(entries.indexOf(entry) + 1)
        .filter((later) => later.positional && isRecord(later.written))
      apply([...moved.map((later) => ({ path: [...later.path, 'id'], value: later.id })), { path: entry.path }])
    },
  }
}
