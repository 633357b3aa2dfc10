import type { MayConflict } from '#shared/api/conflicts'
import type { PriceDraft } from '#shared/api/settings'
import { pricesSchema } from '#shared/config/prices'
import { resolveSettings } from '#shared/config/resolve'
import { isSameJson, merge, withChanges } from '#shared/input/edit/merge'
import { valueAt } from '#shared/input/json-path'
import { editMessages } from '#shared/messages/edit'
import { readToEdit } from '#shared/node/edit-json-file'
import type { CoreContext } from '../kernel/context'

const TABLE = ['prices', 'table']

const identityOf = (row: unknown) => ['model', 'from', 'currency'].map((key) => valueAt(row, [key]))

/** Finds the row by what it says, as rows may have come and gone since the form was opened. */
export function editPrice({ paths, settings }: CoreContext, { opened, row, winner }: PriceDraft): MayConflict {
  const { language } = settings
  if (!opened) {
    if (row) settings.edit([{ path: [...TABLE, -1], value: row }])
    return {}
  }
  const written = [valueAt(readToEdit(paths.config, language)?.value, TABLE)].flat()
  const rows = written.map(
    (one) => resolveSettings(pricesSchema, { table: [one] }, { language, env: process.env }).value.table[0],
  )
  const unchanged = rows.findIndex((one) => isSameJson(one, opened))
  const index = unchanged >= 0 ? unchanged : rows.findIndex((one) => isSameJson(identityOf(one), identityOf(opened)))
  if (index < 0) throw new Error(editMessages[language].priceGone)

  const { value, conflicts } = row ? merge(opened, row, rows[index], winner) : { value: undefined, conflicts: [] }
  if (conflicts.length > 0) return { conflicts }
  settings.edit([{ path: [...TABLE, index], value: value && withChanges(written[index], rows[index], value) }])
  return {}
}
