import http, { type ClientRequest, type IncomingMessage } from 'node:http'
import https, { type RequestOptions } from 'node:https'
import { connect, isIP } from 'node:net'
import { unescape } from 'node:querystring'
import { checkServerIdentity, TLSSocket } from 'node:tls'
import { inflate, readBody, streamBody } from './body'
import { CONNECT_OPTIONS, hostOf } from '../connect'
import { errorCode, HttpError, timedOut, toHttpError, tooLarge } from '../errors'
import { proxyRefused, proxyUnreachable } from './proxy'
import { createProxyAgent } from './proxy-agent'
import { nextHop, parseHttpUrl } from './redirect'
import type { Hop, HttpClient, HttpRequest, HttpResponse } from './types'

const DEFAULT_TIMEOUT_MS = 30_000
export const DEFAULT_MAX_BYTES = 2 * 2 ** 20
const MAX_REDIRECTS = 10
/** A kept connection shows the certificate it was made with, so it is replaced now and then to notice a new one. */
const TLS_CONNECTION_LIFE_MS = 5 * 60_000
const AGENT_OPTIONS = { ...CONNECT_OPTIONS, keepAlive: true, keepAliveMsecs: 30_000, timeout: 90_000 }
const RESET_CODES = new Set(['ECONNRESET', 'ECONNABORTED', 'EPIPE'])

/** What one call of `request` has open. A plain object, since an AbortController per check is measurably slower. */
interface Exchange {
  stopped?: HttpError
  outgoing?: ClientRequest
  proxyConnections?: AbortController
}

/**
 * With `afresh` no connection is kept, so a server that takes no new ones is noticed. Sloppy replies, such as headers
 * that end in a bare LF, are then read too: they are a danger only to the next request on the same connection.
 */
export function createHttpClient({ afresh = false } = {}): HttpClient {
  const agentOptions = afresh ? CONNECT_OPTIONS : AGENT_OPTIONS
  const plainAgent = new http.Agent(agentOptions)
  // Node pools by `ca` and `rejectUnauthorized` too. Sessions are not resumed, as those present no certificate.
  const secureAgent = new https.Agent({ ...agentOptions, maxCachedSessions: 0 })
  const certificates = new WeakMap<TLSSocket, { expiresAt: number; retireAt: number }>()
  // Each is emptied at its end. A set's outgrown tables keep what was in them until the next full collection, and with
  // it each request's socket and buffers.
  const inFlight = new Set<{ cancel?(): void }>()
  let closed = false

  function certificateExpiry(outgoing: ClientRequest, { socket }: IncomingMessage): number | undefined {
    if (!(socket instanceof TLSSocket)) return undefined
    let seen = certificates.get(socket)
    if (!seen) {
      const expiresAt = Date.parse(socket.getPeerCertificate().valid_to)
      const retireAt = Math.min(Date.now() + TLS_CONNECTION_LIFE_MS, socket.authorized ? expiresAt : Infinity)
      certificates.set(socket, (seen = { expiresAt, retireAt }))
    }
    if (Date.now() >= seen.retireAt) outgoing.shouldKeepAlive = false
    return Number.isNaN(seen.expiresAt) ? undefined : seen.expiresAt
  }

  function send(hop: Hop, request: HttpRequest, exchange: Exchange, agent: http.Agent | false): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      if (exchange.stopped) throw exchange.stopped
      const transport = hop.url.protocol === 'https:' ? https : http
      const options = requestOptions(hop, request, agent)
      if (afresh) options.insecureHTTPParser = true
      if (afresh && agent === plainAgent) withoutAgent(options)
      const outgoing = (exchange.outgoing = transport.request(options))
      // With a header that asks to keep it, and no agent to take it, the connection would stay open.
      if (options.createConnection) outgoing.on('close', () => outgoing.socket?.destroy())
      let answered = false
      outgoing.on('response', (reply) => {
        answered = true
        // Before Node's own listener, which would first shut the sending half and wait for that.
        if (options.createConnection) reply.prependListener('end', () => reply.socket.destroy())
        const { statusCode: status = 0, headers } = reply
        const certificateExpiresAt = certificateExpiry(outgoing, reply)
        const answeredAt = performance.now()
        const reading =
          request.onChunk && status === 200
            ? streamBody(reply, request.onChunk)
            : readBody(reply, request.maxBytes ?? DEFAULT_MAX_BYTES, request.waitForBodyMs?.({ status, headers }))
        reading.then(
          ({ body, unread }) =>
            resolve({ status, headers, body, unread, answeredAt, redirects: 0, certificateExpiresAt }),
          reject,
        )
      })
      outgoing.on('error', (error) => {
        const stale = outgoing.reusedSocket && !answered && RESET_CODES.has(errorCode(error))
        // The server closed a kept connection as it was being used. The pool's others may be as dead: use a new one.
        if (stale) resolve(send(hop, request, exchange, false))
        else if (request.proxy && !outgoing.socket) reject(proxyUnreachable(error))
        else reject(error)
      })
      if (request.proxy) {
        outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
          if (statusCode !== 200) reject(proxyRefused(statusCode))
        })
      }
      // Given a string, Node would write the headers in the body's encoding.
      outgoing.end(hop.body === undefined ? undefined : Buffer.from(hop.body))
    })
  }

  async function follow(request: HttpRequest, exchange: Exchange): Promise<HttpResponse> {
    const url = parseHttpUrl(request.url)
    if (!url) throw new HttpError('invalid', (t) => t.badUrl)
    let hop: Hop = {
      url,
      method: request.method?.toUpperCase() ?? 'GET',
      headers: request.headers ?? {},
      body: request.body,
    }
    let earliest: number | undefined
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      let agent: http.Agent = hop.url.protocol === 'https:' ? secureAgent : plainAgent
      if (request.proxy) {
        exchange.proxyConnections ??= new AbortController()
        agent = await createProxyAgent(request.proxy, hop.url, exchange.proxyConnections.signal)
      }
      const response = await send(hop, request, exchange, agent)
      if (request.proxy && response.status === 407) throw proxyRefused(407)
      if (response.certificateExpiresAt !== undefined) {
        earliest = Math.min(earliest ?? Infinity, response.certificateExpiresAt)
      }
      const next = request.followRedirects ? nextHop(hop, response) : undefined
      if (!next) {
        const encoding = response.headers['content-encoding']
        if (encoding) {
          const maxBytes = request.maxBytes ?? DEFAULT_MAX_BYTES
          const body = await inflate(response.body, encoding, maxBytes)
          if (!body && !request.waitForBodyMs) throw tooLarge(maxBytes)
          Object.assign(response, body ? { body } : { body: Buffer.alloc(0), unread: 'tooLarge' })
        }
        return Object.assign(response, { redirects, certificateExpiresAt: earliest })
      }
      hop = next
    }
    throw new HttpError('redirect', (t) => t.tooManyRedirects(MAX_REDIRECTS))
  }

  function request(request: HttpRequest): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      const { signal, timeoutMs = signal || request.onAbort ? undefined : DEFAULT_TIMEOUT_MS } = request
      if (closed || signal?.aborted) throw abortError(signal)
      const exchange: Exchange = {}
      const release = () => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', onAbort)
        inFlight.delete(handle)
        handle.cancel = undefined
      }
      const stop = (error: unknown) => {
        exchange.stopped ??= toHttpError(error)
        release()
        reject(exchange.stopped)
        exchange.outgoing?.destroy()
        exchange.proxyConnections?.abort()
      }
      const onAbort = () => stop(abortError(signal))
      const handle: { cancel?(): void } = { cancel: onAbort }
      const timer = timeoutMs === undefined ? undefined : setTimeout(() => stop(timedOut(timeoutMs)), timeoutMs)
      signal?.addEventListener('abort', onAbort)
      inFlight.add(handle)
      request.onAbort?.(onAbort)
      follow(request, exchange).then((response) => {
        release()
        resolve(response)
      }, stop)
    })
  }

  return {
    request,
    close() {
      closed = true
      for (const handle of inFlight) handle.cancel?.()
      plainAgent.destroy()
      secureAgent.destroy()
    },
  }
}

function abortError(signal: AbortSignal | undefined): HttpError {
  const expired = signal?.reason instanceof Error && signal.reason.name === 'TimeoutError'
  return expired ? new HttpError('timeout', (t) => t.timedOut) : new HttpError('aborted', (t) => t.cancelled)
}

/** An agent's bookkeeping is a tenth of what a request costs, and of no use for a connection that is not kept. */
function withoutAgent(options: RequestOptions): void {
  const [host, port] = [options.host!, Number(options.port)]
  options.agent = undefined
  options.defaultPort = 80
  options.createConnection = () => connect({ host, port, noDelay: true, ...CONNECT_OPTIONS })
}

function requestOptions({ url, method, headers, body }: Hop, request: HttpRequest, agent: http.Agent | false) {
  const host = hostOf(url)
  // Node leaves the length out for GET and DELETE, and the server would then read the body as a second request.
  const length = body === undefined ? undefined : { 'content-length': Buffer.byteLength(body) }
  const options: RequestOptions = {
    agent,
    method,
    host,
    port: url.port || (url.protocol === 'https:' ? 443 : 80),
    path: url.pathname + url.search,
    headers: { 'user-agent': 'Belfry', accept: '*/*', ...headers, ...length },
  }
  if (!agent) Object.assign(options, CONNECT_OPTIONS)
  if (url.username || url.password) options.auth = `${unescape(url.username)}:${unescape(url.password)}`
  if (url.protocol === 'https:') {
    options.ca = request.tls?.ca
    options.rejectUnauthorized = !request.tls?.insecure
    // Through a tunnel, Node would compare the certificate of a bare IP address with the proxy's name.
    if (request.proxy && isIP(host)) options.checkServerIdentity = (_, cert) => checkServerIdentity(host, cert)
  }
  return options
}
