import type { Agent } from 'node:http'
import { CONNECT_OPTIONS } from '../connect'
import { HttpError, toHttpError } from '../errors'
import { parseHttpUrl } from './redirect'

/** Reads a proxy as people write it: "127.0.0.1:7890" means an HTTP proxy. */
export function parseProxy(proxy: string): URL {
  const url = parseHttpUrl(proxy.includes('://') ? proxy : `http://${proxy}`)
  if (url) return url
  throw new HttpError('invalid', (t) => t.badProxy + (/^socks/i.test(proxy) ? t.noSocks : ''))
}

/** An agent for one request. `signal` closes its connection, even while the proxy has yet to answer. */
export async function createProxyAgent(proxy: string, target: URL, signal: AbortSignal): Promise<Agent> {
  const url = parseProxy(proxy)
  const options = { ...CONNECT_OPTIONS, signal }
  return target.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(url, options)
    : new (await import('http-proxy-agent')).HttpProxyAgent(url, options)
}

export const proxyRefused = (status: number) =>
  new HttpError('proxy', (t) => (status === 407 ? t.proxyWantsLogin : t.proxyAnswered(status)))

export const proxyUnreachable = (error: unknown) => new HttpError('proxy', (t) => t.viaProxy(toHttpError(error).say(t)))
