import type { CheckDraft, CheckReferences, SaveResult, WrittenCheck } from '#shared/api/checks'
import { isSameJson, merge } from '#shared/input/edit/merge'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import { readToEdit } from '#shared/node/edit-json-file'
import { readJsonFile } from '#shared/node/json-file'
import type { LiveFile } from '#shared/node/live-file'
import type { CoreContext } from '../kernel/context'
import { draftMistakes } from './file/draft-mistakes'
import { editChecksFile } from './file/edit'
import type { LoadOptions } from './file/load'
import { editsToInterlocks, referencesTo } from './file/references'
import { maskWritten, unmaskWritten } from './file/written-secrets'
import type { Scheduler } from './schedule/scheduler'

export interface Renaming {
  from: string
  to: string
}

export interface EditingParts extends Pick<CoreContext, 'paths' | 'settings'> {
  userFile: LiveFile
  scheduler: Scheduler
  options(): LoadOptions
  reloadUserFile(): void
  onRenamed(renaming: Renaming): void
}

/** What the dashboard does to the user's own checks. */
export function createEditing(parts: EditingParts) {
  const { paths, settings, userFile, scheduler, options, reloadUserFile, onRenamed } = parts
  const plans = () => scheduler.all().map(({ plan }) => plan)

  function editor(key?: string) {
    if (key !== undefined && scheduler.get(key)?.plan.source === 'workspace')
      throw new Error(checkFileMessages[settings.language].notEditable)
    userFile.refuseIfGone(settings.language)
    return editChecksFile(paths.checks, settings.language)
  }

  function references(key: string): CheckReferences {
    return referencesTo(key, plans(), settings.current.plugin.feedforward)
  }

  /** The form's changes made to the check as it is in the file now, with its secrets put back. */
  function merged({ key, definition, opened, winner }: CheckDraft) {
    if (key === undefined) return { check: definition as WrittenCheck | Issue[], conflicts: [] }
    const file = editor(key)
    const shown = maskWritten(file.written(key))
    // An id that comes from a place in the list may be another check's by now.
    if (opened && file.isPositional(key) && !isSameJson(opened, shown))
      throw new Error(checkFileMessages[settings.language].mayHaveMoved(key))
    const { value, conflicts } = merge(opened ?? shown, definition, shown, winner)
    return { check: unmaskWritten(value, file.written(key), settings.language), conflicts }
  }

  /** A broken `config.json` stands in the way only if the rules in force name the check. */
  function editsToConfig({ from, to }: Renaming) {
    const isNamed = references(from).interlocks.length > 0
    const config = (isNamed ? readToEdit : readJsonFile)(paths.config, settings.language)
    const edits = editsToInterlocks(config?.kind === 'ok' ? config.value : undefined, from, to)
    if (isNamed && edits.length === 0) throw new Error(checkFileMessages[settings.language].interlockStays(from))
    return edits
  }

  /** Both files change or neither does. In between, an interlock names no check, and so refuses. */
  function rename(renaming: Renaming, saveCheck: () => void) {
    const edits = editsToConfig(renaming)
    if (edits.length > 0) settings.edit(edits)
    try {
      saveCheck()
    } catch (error) {
      if (edits.length > 0) settings.edit(edits.map(({ path }) => ({ path, value: renaming.from })))
      throw error
    }
    onRenamed(renaming)
  }

  function write(key: string | undefined, check: WrittenCheck): Issue[] {
    const file = editor(key)
    const issues = file.clashes(key, check)
    if (issues.length > 0) return issues
    const to = key && file.idAfter(key, check)
    if (key && to && to !== key) rename({ from: key, to }, () => file.save(key, check))
    else file.save(key, check)
    reloadUserFile()
    return []
  }

  return {
    references,
    merged,
    written: (key: string) => editor(key).written(key),
    setEnabled: (key: string, enabled: boolean) =>
      void write(key, { ...editor(key).written(key), enabled: enabled ? undefined : false }),
    save(draft: CheckDraft): SaveResult {
      const { check, conflicts } = merged(draft)
      if (conflicts.length > 0) return { issues: [], conflicts }
      if (Array.isArray(check)) return { issues: check }
      const issues = draftMistakes(check, draft.key, editor(draft.key).entries, plans(), options())
      return { issues: issues.length > 0 ? issues : write(draft.key, check) }
    },
    delete(key: string) {
      editor(key).delete(key)
      reloadUserFile()
    },
  }
}
