import type { Agent } from 'node:http'
import { unescape } from 'node:querystring'
import { CONNECT_OPTIONS } from '../connect'
import { isSocks, parseProxy } from './proxy'

/** An agent for one request. `signal` closes its connection, even while the proxy has yet to answer. */
export async function createProxyAgent(proxy: string, target: URL, signal: AbortSignal): Promise<Agent> {
  const url = parseProxy(proxy)
  const secure = target.protocol === 'https:'
  if (isSocks(url)) return (await import('./socks')).createSocksAgent(url, secure, signal)
  // These agents decode the login strictly, and would throw on a `%` that escapes nothing.
  for (const part of ['username', 'password'] as const) url[part] = encodeURIComponent(unescape(url[part]))
  const options = { ...CONNECT_OPTIONS, signal }
  return secure
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(url, options)
    : new (await import('http-proxy-agent')).HttpProxyAgent(url, options)
}
