import type { WrittenCheck } from '#shared/api/checks'
import { isSameJson, withChanges } from '#shared/input/edit/merge'
import { valueAt } from '#shared/input/json-path'
import { formatProblem } from '#shared/input/problem'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import { editJsonFile, readToEdit } from '#shared/node/edit-json-file'
import type { JsonEdit } from '#shared/node/edit-json-file'
import { isRecord } from '#shared/records'
import { listEntries, MAX_CHECKS } from './entries'
import type { Entry, EntryList } from './entries'
import { BUILT_IN_CHECK } from './load'
import { editsToName } from './references'

/** The user's file as it is now, ready for one change. */
export interface FileEditor {
  entries: Entry[]
  written(id: string): WrittenCheck
  /** Whether its id comes from its place in the list. */
  isPositional(id: string): boolean
  /** The id that the check `id` would have as `check`. */
  idAfter(id: string, check: WrittenCheck): string
  /** Why `check` cannot stand in place of `id`, or be added. */
  clashes(id: string | undefined, check: WrittenCheck): Issue[]
  /** Replaces the check `id`, or adds one. With any issues, nothing was saved. `dependsOn` follows a new name. */
  save(id: string | undefined, check: WrittenCheck): Issue[]
  /** Also takes it out of `dependsOn`. */
  delete(id: string): void
}

function readList(file: string, language: Language): EntryList {
  const document = readToEdit(file, language)
  if (document?.value === undefined) return { entries: [], path: ['checks'] }
  const list = listEntries(document.value, MAX_CHECKS, language)
  if ('entries' in list) return list
  throw new Error(inputMessages[language].fixFirst(formatProblem(document.locate(list))))
}

const givenId = (check: WrittenCheck) => String(check.id ?? '').trim()
const withId = ({ id, written }: Entry): WrittenCheck => ({ ...(isRecord(written) ? written : {}), id })

export function editChecksFile(file: string, language: Language): FileEditor {
  const t = checkFileMessages[language]
  const list = readList(file, language)
  // The built-in check runs only while the file has none, so the first change writes it out.
  const onlyBuiltIn = list.entries.length === 0
  const entries: Entry[] = onlyBuiltIn
    ? [{ id: BUILT_IN_CHECK.id, positional: false, path: [...list.path, 0], written: BUILT_IN_CHECK }]
    : list.entries
  const first: JsonEdit[] = onlyBuiltIn ? [{ path: [...list.path, -1], value: BUILT_IN_CHECK }] : []
  const apply = (edits: JsonEdit[]) => editJsonFile(file, [...first, ...edits], language)

  function find(id: string): Entry {
    const entry = entries.find((candidate) => candidate.id === id)
    if (!entry) throw new Error(t.noSuchCheck(id))
    return entry
  }

  const idAfter = (id: string, check: WrittenCheck) => givenId(check) || `check-${entries.indexOf(find(id))}`

  function clashes(id: string | undefined, check: WrittenCheck): Issue[] {
    const newId = id === undefined ? givenId(check) : idAfter(id, check)
    const isTaken = newId !== id && entries.some((entry) => entry.id === newId)
    return isTaken ? [{ path: ['id'], message: t.idTaken(newId) }] : []
  }

  const editsToDependents = (id: string, newId?: string) =>
    entries
      .filter((entry) => entry.id !== id)
      .flatMap(({ path, written }) => editsToName([...path, 'dependsOn'], valueAt(written, ['dependsOn']), id, newId))

  function editsToReplace(id: string, check: WrittenCheck): JsonEdit[] {
    const [entry, newId] = [find(id), idAfter(id, check)]
    const value = withChanges(entry.written, withId(entry), check)
    if (isSameJson(value, entry.written)) return []
    return [{ path: entry.path, value }, ...(newId === id ? [] : editsToDependents(id, newId))]
  }

  return {
    entries,
    written: (id) => withId(find(id)),
    isPositional: (id) => find(id).positional,
    idAfter,
    clashes,
    save(id, check) {
      const issues = clashes(id, check)
      if (issues.length > 0) return issues
      const edits = id === undefined ? [{ path: [...list.path, -1], value: check }] : editsToReplace(id, check)
      if (edits.length > 0) apply(edits)
      return []
    },
    delete(id) {
      const entry = find(id)
      if (onlyBuiltIn) throw new Error(t.builtInStays)
      // Later checks would take on another's id, and with it its history and alerts.
      const pinned = entries
        .slice(entries.indexOf(entry) + 1)
        .filter((later) => later.positional && isRecord(later.written))
        .map((later) => ({ path: [...later.path, 'id'], value: later.id }))
      apply([...pinned, ...editsToDependents(id), { path: entry.path }])
    },
  }
}
