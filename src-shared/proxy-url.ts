const SCHEME = /^(https?|socks(4a?|5h?)?):\/\//i

/** Reads a proxy as people write it: "127.0.0.1:7890" means an HTTP proxy. */
export function parseProxyUrl(proxy: string): URL | undefined {
  const written = proxy.includes('://') ? proxy : `http://${proxy}`
  const url = SCHEME.test(written) && URL.canParse(written) ? new URL(written) : undefined
  return url?.hostname ? url : undefined
}
