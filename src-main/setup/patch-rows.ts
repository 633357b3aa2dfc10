import { existsSync, readFileSync } from 'node:fs'
import { parseDocument } from 'yaml'
import { messageOf } from '#shared/errors'
import { valueAt } from '#shared/input/json-path'
import { decodeText } from '#shared/node/json-file'
import { isRecord } from '#shared/records'

export type Row = Record<string, unknown>

export const PATCH_FILE = 'cordis.patch.yml'

/** What a `!!js` expression gives is known only inside DSH. */
const COMPUTED = { tag: 'tag:yaml.org,2002:js', resolve: () => undefined }

/** The rows of one of DSH's patch files. One that cannot be read has none, and is added to `unread`. */
export function readRows(file: string, unread: [file: string, cause: string][] = []): Row[] {
  if (!existsSync(file)) return []
  try {
    const document = parseDocument(decodeText(readFileSync(file)), { customTags: [COMPUTED] })
    if (document.errors[0]) throw document.errors[0]
    const entries: unknown = document.toJS()
    return Array.isArray(entries)
      ? entries.flatMap((entry) => valueAt(entry, ['insert']) ?? entry).filter(isRecord)
      : []
  } catch (error) {
    unread.push([file, messageOf(error).split('\n')[0] ?? ''])
    return []
  }
}
