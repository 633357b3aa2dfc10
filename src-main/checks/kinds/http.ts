import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js'
import { needsContent } from '#shared/checks/content'
import { splitPath } from '#shared/checks/data-path'
import type { DefinitionOf } from '#shared/checks/definition'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { decodeText } from '#shared/node/json-file'
import { createHttpClient, DEFAULT_MAX_BYTES } from '../../net/http/client'
import { hostOf } from '../../net/connect'
import { HttpError, tooLarge } from '../../net/errors'
import type { HttpRequest, HttpResponse } from '../../net/http/types'
import { failure } from '../kind'
import type { CreateDriver, Reading } from '../kind'
import { readOutput } from '../output'
import { readRegularFile } from '../regular-file'

const DAY_MS = 86_400_000
const MAX_CA_MIB = 2
/** For a body that is only shown, and not judged. */
const OPTIONAL_BODY_MS = 1000
/** Time left to say that the body did not end, before the scheduler reports a bare timeout. */
const DEADLINE_MARGIN_MS = 100
const STREAM = /^(multipart\/x-mixed-replace|video\/|audio\/)/i

/** A rule that says which statuses pass replaces "2xx only". One such as `min: 200` does not. */
const judgesStatus = ({ expect = {} }: DefinitionOf<'http'>): boolean =>
  Object.entries(expect).some(
    ([path, { equals, min = 0, max }]) =>
      splitPath(path).join() === '_status' && (equals !== undefined || max !== undefined || min >= 300),
  )

/** The charset that the reply declares, such as GBK. */
function charsetOf({ headers }: HttpResponse): string | undefined {
  const label = /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1]
  const encoding = label && normalizeEncoding(label)
  // Servers call whatever they send Latin-1 or ASCII unless they are told otherwise.
  return encoding && !['windows-1252', 'x-user-defined', 'replacement'].includes(encoding) ? encoding : undefined
}

/** What a check asks of a reply. */
interface Wants {
  check: DefinitionOf<'http'>
  needsBody: boolean
  takesAnyStatus: boolean
}

const passes = ({ takesAnyStatus }: Wants, status: number) => takesAnyStatus || (status >= 200 && status <= 299)

function waitForBodyMs(
  wants: Wants,
  { status, headers }: Pick<HttpResponse, 'status' | 'headers'>,
  leftMs: number,
): number {
  if (wants.needsBody && passes(wants, status)) return leftMs - DEADLINE_MARGIN_MS
  return STREAM.test(headers['content-type'] ?? '') ? 0 : Math.min(OPTIONAL_BODY_MS, leftMs / 2)
}

async function readReply(wants: Wants, reply: HttpResponse, startedAt: number, language: Language): Promise<Reading> {
  const { check, needsBody } = wants
  const t = checkMessages[language]
  const { status, unread, certificateExpiresAt } = reply
  const own: Record<string, unknown> = { _status: status }
  if (certificateExpiresAt !== undefined) {
    own._certificateDaysLeft = Math.floor((certificateExpiresAt - Date.now()) / DAY_MS)
  }
  const fail = (id: string, reason: string) => ({ ...failure(id, reason), data: own, unjudged: true })
  const text = decodeText(reply.body, check.encoding ?? charsetOf(reply))
  if (!passes(wants, status)) return fail('status', t.httpStatus(status, text.trim()))
  if (!unread) return readOutput(text, check, language, own)
  if (!needsBody) return { data: own, latencyMs: reply.answeredAt - startedAt }
  if (unread === 'unfinished') return fail('timeout', t.endless)
  return fail('tooLarge', tooLarge(DEFAULT_MAX_BYTES).describe(language))
}

export const createDriver: CreateDriver<'http'> = () => {
  const client = createHttpClient({ afresh: true })
  return {
    open(check, place) {
      const { method, headers, body, proxy, followRedirects, caFile, insecure } = check
      const url = new URL(check.url)
      const wants = { check, needsBody: needsContent(check), takesAnyStatus: judgesStatus(check) }
      return {
        host: hostOf(url),
        async read(run) {
          const { timeoutMs, language, onAbort } = run
          const startedAt = performance.now()
          const ca = caFile && decodeText(await readRegularFile(place.resolvePath(caFile), MAX_CA_MIB, language))
          const request: HttpRequest = {
            url,
            method,
            headers,
            body,
            proxy,
            followRedirects,
            tls: { ca, insecure },
            onAbort,
            signal: onAbort ? undefined : run.signal,
            waitForBodyMs: (head) => waitForBodyMs(wants, head, startedAt + timeoutMs - performance.now()),
          }
          try {
            return await readReply(wants, await client.request(request), startedAt, language)
          } catch (error) {
            if (!(error instanceof HttpError)) throw error
            const unreachable = error.failure === 'network' || error.failure === 'proxy'
            return failure(unreachable ? 'unreachable' : error.failure, error.describe(language))
          }
        },
      }
    },
    close: client.close,
  }
}
