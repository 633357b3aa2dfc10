import { reasonOf } from './errors'
import { endpoint } from './post'
import { proxyFor, SEND_TIMEOUT_MS } from './route'
import type { SendContext } from './types'

/** Makes the GET that a push monitor waits for. Resolves with what went wrong, or null. */
export async function ping(address: string, { http, signal, language }: SendContext): Promise<string | null> {
  try {
    const url = endpoint(address)
    const proxy = proxyFor({}, url)
    const { status } = await http.request({ url, proxy, signal, timeoutMs: SEND_TIMEOUT_MS, followRedirects: true })
    return status < 300 ? null : `HTTP ${status}`
  } catch (error) {
    return reasonOf(error, language)
  }
}
