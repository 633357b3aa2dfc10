import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { WrittenCheck } from '#shared/api/checks'
import { formatIssue, formatProblem } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { setupMessages } from '#shared/messages/setup'
import { isRecord } from '#shared/records'
import { editChecksFile } from '../checks/file/edit'
import { checksFile, readEntries } from '../checks/file/entries'
import { BUILT_IN_CHECK } from '../checks/file/load'
import { validateAsWritten } from '../checks/file/validate'

export interface ChecksImport {
  file: string | null
  checks: WrittenCheck[]
  notes: string[]
}

const entriesOf = (file: string, language: Language) => readEntries(checksFile(file), language)

/** The earlier plugin took paths from the folder that DSH was started in; Belfry takes them from the file's own. */
function anchorPaths(check: WrittenCheck, kind: string, folder: string): WrittenCheck {
  const anchor = (path: unknown) => (typeof path === 'string' ? resolve(folder, path.trim()) : path)
  if (kind === 'file') return { ...check, path: anchor(check.path) }
  if (kind === 'command') return { ...check, cwd: anchor(check.cwd ?? '.') }
  return Array.isArray(check.diskPaths) ? { ...check, diskPaths: check.diskPaths.map(anchor) } : check
}

/** `folders` are the places where DSH may have been started, likeliest first. */
export function planChecks(name: string, folders: string[], ownFile: string, language: Language): ChecksImport {
  const t = setupMessages[language]
  const folder = folders.find(
    (candidate) => resolve(candidate, name) !== ownFile && existsSync(resolve(candidate, name)),
  )
  if (!folder) return { file: null, checks: [], notes: [t.noChecksFile(name)] }

  const file = resolve(folder, name)
  const { entries = [], problems } = entriesOf(file, language)
  const taken = new Set(entriesOf(ownFile, language).entries?.map(({ id }) => id))
  const notes = problems([]).map(formatProblem)
  const checks = entries.flatMap(({ id, written }): WrittenCheck[] => {
    const validated = validateAsWritten(written, language)
    if (taken.has(id)) notes.push(t.alreadyThere(id))
    else if (Array.isArray(validated)) notes.push(...validated.map((issue) => `${id}: ${formatIssue(issue)}`))
    else if (isRecord(written)) return [anchorPaths({ ...written, id }, validated.kind, folder)]
    return []
  })
  return { file, checks, notes }
}

export function addChecks(checks: WrittenCheck[], ownFile: string, language: Language): void {
  for (const check of checks) {
    // Ids that the user already had are not in the plan, so this one can only be the built-in check's.
    editChecksFile(ownFile, language).save(check.id === BUILT_IN_CHECK.id && hasBuiltIn() ? check.id : undefined, check)
  }

  function hasBuiltIn() {
    const { entries = [] } = entriesOf(ownFile, language)
    return entries.length === 0 || entries.some(({ id }) => id === BUILT_IN_CHECK.id)
  }
}
