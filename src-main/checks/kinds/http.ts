import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding-lite.js'
import type { DefinitionOf } from '#shared/checks/definition'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { decodeText } from '#shared/node/json-file'
import { createHttpClient } from '../../net/http/client'
import { hostOf } from '../../net/connect'
import { HttpError } from '../../net/errors'
import type { HttpResponse } from '../../net/http/types'
import { failure } from '../kind'
import type { CreateDriver, Reading } from '../kind'
import { readOutput } from '../output'
import { readRegularFile } from '../regular-file'

const DAY_MS = 86_400_000
const MAX_CA_MIB = 2

/** A rule that says which statuses pass replaces "2xx only". One such as `min: 200` does not. */
function judgesStatus({ expect }: DefinitionOf<'http'>): boolean {
  const rule = expect?._status
  return rule !== undefined && (rule.equals !== undefined || rule.max !== undefined || (rule.min ?? 0) >= 300)
}

/** In the charset that the reply declares, such as GBK. */
function textOf({ body, headers }: HttpResponse): string {
  const label = /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1]
  const encoding = label && normalizeEncoding(label)
  // Servers call whatever they send Latin-1 or ASCII unless they are told otherwise.
  const declared = encoding && !['utf-8', 'windows-1252', 'x-user-defined', 'replacement'].includes(encoding)
  return declared && !getBOMEncoding(body) ? new TextDecoder(encoding).decode(body) : decodeText(body)
}

async function readReply(reply: HttpResponse, check: DefinitionOf<'http'>, language: Language): Promise<Reading> {
  const { status, certificateExpiresAt } = reply
  const own: Record<string, unknown> = { _status: status }
  if (certificateExpiresAt !== undefined) {
    own._certificateDaysLeft = Math.floor((certificateExpiresAt - Date.now()) / DAY_MS)
  }
  const text = textOf(reply)
  if ((status < 200 || status > 299) && !judgesStatus(check)) {
    const reason = checkMessages[language].httpStatus(status, text.trim())
    return { data: own, unjudged: true, faults: [{ id: 'status', reason }] }
  }
  const reading = await readOutput(text, { fields: check.fields, json: check.json, detectJson: true }, 'body', language)
  // First so that no limit cuts them off, and last so that the reply cannot forge them.
  return { ...reading, unjudged: !reading.data, data: { ...own, ...reading.data, ...own } }
}

export const createDriver: CreateDriver<'http'> = () => {
  const client = createHttpClient()
  return {
    open(check, place) {
      const { method, headers, body, proxy, followRedirects, caFile, insecure } = check
      const url = new URL(check.url)
      return {
        host: hostOf(url),
        async read({ signal, language }) {
          const ca = caFile && decodeText(await readRegularFile(place.resolvePath(caFile), MAX_CA_MIB, language))
          const request = { url, method, headers, body, proxy, followRedirects, signal, tls: { ca, insecure } }
          try {
            return await readReply(await client.request(request), check, language)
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
