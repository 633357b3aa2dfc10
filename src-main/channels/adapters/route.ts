import { readFile } from 'node:fs/promises'
import { getProxyForUrl } from 'proxy-from-env'
import type { ChannelConfig } from '#shared/config/channels'
import { hostOf } from '../../net/connect'
import { errorCode } from '../../net/errors'
import { isLoopback } from '../../net/loopback'
import { DeliveryError } from './errors'

export const SEND_TIMEOUT_MS = 20_000

/** The channel's own proxy, else the environment's. A proxy elsewhere could not reach this computer's loopback. */
export function proxyFor(channel: Pick<ChannelConfig, 'proxy'>, target: URL): string | undefined {
  if (channel.proxy || isLoopback(hostOf(target))) return channel.proxy
  const proxy = getProxyForUrl(target.href)
  // The library gives a bare "host:port" the target's scheme; to curl and to the user it means an HTTP proxy.
  const asWritten = Object.values(process.env).includes(proxy) ? proxy : proxy.replace(/^https:/, 'http:')
  return asWritten || undefined
}

export async function readCa({ caFile }: ChannelConfig): Promise<string | undefined> {
  try {
    return caFile && (await readFile(caFile, 'utf8'))
  } catch (error) {
    throw new DeliveryError((t) => t.noCaFile(String(caFile), errorCode(error)), { permanent: true })
  }
}
