import { join } from 'node:path'
import * as z from 'zod/mini'
import { readJsonFile } from '#shared/node/json-file'
import { writePrivateFile } from '#shared/node/write-file'
import { callGuarded } from '#shared/signal'
import type { Place } from './review'

const requestsSchema = z.array(z.object({ folder: z.string(), file: z.string() }))

/** Remembers the workspaces that wait for trust, since a session that has ended will not name its folder again. */
export function openRequests(home: string): { before: Place[]; save(places: Place[]): void } {
  const file = join(home, 'trust-requests.json')
  const document = readJsonFile(file, 'en')
  const before = (document.kind === 'ok' && z.safeParse(requestsSchema, document.value).data) || []
  let saved = JSON.stringify(before)
  return {
    before,
    save(places) {
      const text = JSON.stringify(places)
      if (text !== saved) callGuarded('saving trust requests', () => writePrivateFile(file, (saved = text)), undefined)
    },
  }
}
