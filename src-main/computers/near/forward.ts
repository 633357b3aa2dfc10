import * as z from 'zod/mini'
import type { HaltResult } from '#shared/api/devices'
import type { Caller } from '#shared/api/method'
import type { MethodName } from '#shared/api/methods'
import { labelled } from '#shared/computer-ids'
import { valueAt } from '#shared/input/json-path'
import { computerMessages } from '#shared/messages/computers'
import { isRecord } from '#shared/records'
import { ACTIONS, MERGED_ANSWERS } from '#shared/wire/relay-rows'
import { compareVersions } from '../versions'
import type { Link } from './link'

/** These are about the screen, the browser or the process in front of the person. */
const ONLY_HERE: MethodName[] = [
  'app.signInUrl',
  'app.showWindow',
  'app.watching',
  'app.rememberPlace',
  'app.quit',
  'app.status',
]

/** A pairing's link is the only address in an answer that a page opens. */
function withSafeLinks(method: MethodName, result: unknown): unknown {
  if (method !== 'phone.pair' || !isRecord(result) || !isRecord(result.pairing)) return result
  const { link } = result.pairing
  const isSafe = typeof link === 'string' && link.startsWith('https://')
  return { ...result, pairing: { ...result.pairing, link: isSafe ? link : null } }
}

/** Passes a user's call to another computer's hub. */
export async function forward(link: Link, method: MethodName, params: unknown, { language, signal }: Caller) {
  const t = computerMessages[language]
  const { row, hello, mirror } = link
  if (ONLY_HERE.includes(method)) throw new Error(t.onlyHere)
  if (link.state !== 'connected' || !hello) throw new Error(t.notSent(row.id))
  const action = ACTIONS[method]
  if (!action) {
    const { mismatch } = compareVersions(row.id, hello.version, language)
    if (mismatch) throw new Error(mismatch)
    const [answer, schema] = [await link.call(method, params, language, signal), MERGED_ANSWERS[method]]
    if (!schema) return withSafeLinks(method, answer)
    const read = z.safeParse(schema, answer)
    if (!read.success) throw new Error(t.unreadable(row.id))
    return method.startsWith('history.') ? mirror.clock.toHere(read.data) : read.data
  }
  const since = valueAt(params, ['since'])
  const sent = typeof since === 'number' ? { ...(params as object), since: since + mirror.clock.ahead } : params
  const parsed = z.safeParse(action, await link.call(method, sent, language, signal))
  if (!parsed.success) throw new Error(t.notConfirmed(row.id))
  const located = (item: unknown) => (isRecord(item) && 'id' in item ? { ...item, computer: row.id } : item)
  const result = mirror.clock.toHere(parsed.data)
  if (method === 'devices.halt' || method === 'devices.afterStop')
    return (result as HaltResult[]).map((one) => ({
      ...one,
      computer: row.id,
      text: labelled(one.text, { computer: row.id }),
    }))
  return Array.isArray(result) ? result.map(located) : located(result)
}
