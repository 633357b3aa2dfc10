import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { dshHome } from '#shared/node/paths'
import { isRecord } from '#shared/records'
import { PATCH_FILE, readRows } from './patch-rows'
import type { Row } from './patch-rows'
import { listProfiles, manifestField, packageFolder } from './profiles'
import { profilesFolder } from './profiles-folder'

export interface EarlierSettings {
  /** What the user changed in runtime-env-watch and cybernetics, whose keys Belfry's `plugin` section shares. */
  plugin: Row
  /** sandbox-monitor's row. */
  board: Row
  /** Files that could not be read, with the reason. */
  unread: [file: string, cause: string][]
}

const configOf = (row: Row | undefined): Row => (isRecord(row?.config) ? row.config : {})

/** A value that only repeats the plugin's own default must not hide Belfry's better one. */
function changesFrom(shipped: Row, typed: Row): Row {
  const changed = Object.entries(typed).filter(
    ([key, value]) => value != null && !isDeepStrictEqual(value, shipped[key]),
  )
  const isShippedRule = (rule: unknown) => [shipped.feedforward].flat().some((own) => isDeepStrictEqual(own, rule))
  return Object.fromEntries(
    changed.map(([key, value]) => [
      key,
      key === 'feedforward' && Array.isArray(value) ? value.filter((rule) => !isShippedRule(rule)) : value,
    ]),
  )
}

/** Reads the rows of the three earlier plugins as DSH layers them. Where profiles differ, the first one wins. */
export function readEarlierSettings(): EarlierSettings {
  const found: EarlierSettings = { plugin: {}, board: {}, unread: [] }
  const profiles = listProfiles().filter(({ earlier }) => earlier.length > 0)
  const forAll = profiles.length ? readRows(join(dshHome(), PATCH_FILE), found.unread) : []
  for (const profile of profiles) {
    const overrides = [...readRows(join(profilesFolder(), profile.name, PATCH_FILE), found.unread), ...forAll]
    for (const name of profile.earlier) {
      const folder = packageFolder(profile.name, name)
      const patch = manifestField(folder, 'dsh', 'bundle', 'patch')
      const rows = typeof patch === 'string' ? readRows(join(folder, patch), found.unread) : []
      const shipped = rows.find((row) => row.name === name) ?? rows[0]
      const typed = overrides.findLast((row) => row.id === shipped?.id && 'config' in row)
      const part = name.endsWith('sandbox-monitor') ? 'board' : 'plugin'
      const changes = changesFrom(configOf(shipped), configOf(typed))
      const rules = [found[part].feedforward ?? [], changes.feedforward ?? []].flat()
      found[part] = { ...changes, ...found[part], ...(rules.length ? { feedforward: rules } : {}) }
    }
  }
  return found
}
