import { createHash } from 'node:crypto'
import type { ImportPlan } from '#shared/api/setup'
import type { Language } from '#shared/messages/define'
import { configFile } from '#shared/node/config-file'
import { editJsonFile } from '#shared/node/edit-json-file'
import { ensurePrivateFolder } from '#shared/node/paths'
import type { HomePaths } from '#shared/node/paths'
import { ownChecksFile } from '../checks/file/entries'
import { maskWritten } from '../checks/file/written-secrets'
import { readEarlierSettings } from './earlier-settings'
import { addChecks, planChecks } from './import-checks'
import { planSettings } from './import-settings'

export interface PreparedImport {
  plan: ImportPlan
  apply(): void
}

/** Reads what the three earlier plugins left. `folders` are the places where DSH may have been started. */
export function prepareImport(folders: string[], paths: HomePaths, language: Language): PreparedImport {
  const earlier = readEarlierSettings()
  const { checksFile } = earlier.plugin
  const name = typeof checksFile === 'string' ? checksFile : 'runtime-checks.json'
  const { file, checks, notes: checkNotes } = planChecks(name, folders, paths.checks, language)
  const { settings, rules, notes } = planSettings(earlier, paths.config, language)
  const edits = [...settings, ...rules]

  return {
    plan: {
      checksFile: file,
      checks: checks.map((check) => JSON.stringify(maskWritten(check))),
      settings: settings.map(({ path, value }) => `${path.join('.')} = ${JSON.stringify(value)}`),
      rules: rules.map(({ value }) => JSON.stringify(value)),
      notes: [...checkNotes, ...notes],
      digest: createHash('sha256')
        .update(JSON.stringify([checks, edits]))
        .digest('hex'),
    },
    apply() {
      ensurePrivateFolder(paths.home)
      if (edits.length > 0) configFile(paths.config).refuseIfGone(language)
      if (checks.length > 0) ownChecksFile(paths.checks).refuseIfGone(language)
      if (edits.length > 0) editJsonFile(paths.config, edits, language)
      addChecks(checks, paths.checks, language)
    },
  }
}
