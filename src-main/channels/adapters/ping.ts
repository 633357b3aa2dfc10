import { reasonOf } from './errors'
import { endpoint } from './post'
import { overRoute } from './route'
import type { SendContext } from './types'

/** Makes the GET that a push monitor waits for. Resolves with what went wrong, or null. */
export async function ping(address: string, context: SendContext): Promise<string | null> {
  try {
    const url = endpoint(address)
    const { status } = await overRoute({}, url, context, (proxy, signal) =>
      context.http.request({ url, proxy, signal, followRedirects: true }),
    )
    return status < 300 ? null : `HTTP ${status}`
  } catch (error) {
    return reasonOf(error, context.language)
  }
}
