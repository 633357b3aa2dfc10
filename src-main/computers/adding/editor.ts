import type { ComputerDraft } from '#shared/api/computers'
import { computerSchema } from '#shared/config/computers'
import { givenName } from '#shared/config/lists-in-force'
import { isSameJson } from '#shared/input/edit/merge'
import { valueAt } from '#shared/input/json-path'
import { parseTyped } from '#shared/input/parse-typed'
import { computerMistakes } from '#shared/messages/computer-mistakes'
import { computerMessages } from '#shared/messages/computers'
import { readToEdit } from '#shared/node/edit-json-file'
import type { CoreContext } from '../../kernel/context'

type Fields = Record<string, unknown>

const SECRETS = ['password', 'passphrase']
const ONLY_A_REFERENCE = /^\$\{env:[^}]+\}$/

/** By its place in the file, which also holds the rows that were set aside for a mistake. */
function entryInFile({ paths, settings }: CoreContext, id: string) {
  const entries = [valueAt(readToEdit(paths.config, settings.language)?.value, ['computers'])].flat()
  const inUse = settings.current.computers.find((row) => row.id === id)
  // Of two with one id, the one in use need not be the first.
  const exact = entries.findIndex((entry) => inUse && isSameJson(computerSchema.safeParse(entry).data, inUse))
  const index = exact < 0 ? entries.findIndex((entry) => givenName(entry) === id) : exact
  if (index < 0) throw new Error(computerMessages[settings.language].noSuch(id))
  return { path: ['computers', index], written: entries[index] as Fields }
}

/** A secret that was written out never leaves the hub. */
export function writtenRow(context: CoreContext, id: string): { values: Fields; hidden: string[] } {
  const fields = Object.entries(entryInFile(context, id).written)
  const isHidden = ([name, value]: [string, unknown]) => SECRETS.includes(name) && !ONLY_A_REFERENCE.test(String(value))
  return {
    values: Object.fromEntries(fields.filter((field) => !isHidden(field))),
    hidden: fields.filter(isHidden).map(([name]) => name),
  }
}

export function readDraft(
  context: CoreContext,
  { values, replaces, keep }: ComputerDraft,
  language = context.settings.language,
) {
  const { path, written } =
    replaces === undefined ? { path: ['computers', -1], written: {} as Fields } : entryInFile(context, replaces)
  const kept = Object.entries(written).filter(([name]) => keep.includes(name))
  const typed = { ...Object.fromEntries(kept), ...values }
  const parsed = parseTyped(computerSchema, typed, language)
  const issues = parsed.ok ? [] : parsed.issues
  const mistakes: Record<string, string> = Object.fromEntries(
    issues.map((issue) => [String(issue.path[0] ?? 'host'), issue.message]).reverse(),
  )
  const id = givenName(typed)
  if (id !== replaces && context.settings.current.computers.some((other) => other.id === id))
    mistakes.id = computerMistakes[language].taken
  return { path, typed, mistakes, row: parsed.ok && Object.keys(mistakes).length === 0 ? parsed.value : undefined }
}

export function saveComputer(context: CoreContext, draft: ComputerDraft, language = context.settings.language) {
  const { path, typed, row, mistakes } = readDraft(context, draft, language)
  // What was typed is saved as it was understood, and no default is written out.
  const fields = Object.keys({ id: 0, ...typed }).map((name) => [name, valueAt(row, [name])])
  if (row) context.settings.edit([{ path, value: Object.fromEntries(fields) }])
  return { mistakes }
}

export const removeComputer = (context: CoreContext, id: string): void =>
  context.settings.edit([{ path: entryInFile(context, id).path }])
