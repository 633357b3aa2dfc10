import type { IncomingHttpHeaders } from 'node:http'

export interface HttpRequest {
  /** A user and password in the URL are sent as basic authentication. Pass a parsed URL to save parsing it each time. */
  url: string | URL
  method?: string
  headers?: Readonly<Record<string, string>>
  body?: string
  /** Covers everything: lookup, connection, redirects and the whole body. 30 s when nothing else can end it. */
  timeoutMs?: number
  signal?: AbortSignal
  /** In place of a `signal`, which is dear to make for each request: is given the way to cancel this one. */
  onAbort?(cancel: () => void): void
  /** Limit on the reply's body, before and after inflating. 2 MiB by default. */
  maxBytes?: number
  /** An HTTP, HTTPS or SOCKS proxy. Without one the request goes direct, whatever the environment says. */
  proxy?: string
  /** `ca` is PEM text, trusted in place of the public authorities. */
  tls?: { ca?: string; insecure?: boolean }
  followRedirects?: boolean
  /** Takes the body of a 200 piece by piece, with no limit on its size. The response then has none. Must not throw. */
  onChunk?(chunk: Buffer): void
  /**
   * How long to wait for the body, given the reply's head. With it, a body that takes longer or is too large is no
   * error, and the response has `unread`.
   */
  waitForBodyMs?(head: Pick<HttpResponse, 'status' | 'headers'>): number
}

export interface HttpResponse {
  status: number
  headers: IncomingHttpHeaders
  body: Buffer
  /** Why `body` is empty though one was sent. */
  unread?: 'tooLarge' | 'unfinished'
  /** When the head arrived, by `performance.now()`. */
  answeredAt: number
  /** How many redirects led here. */
  redirects: number
  /** When the server's certificate expires, in epoch milliseconds; the earliest one if there were redirects. */
  certificateExpiresAt?: number
}

export interface HttpClient {
  /** Resolves for any status. Rejects with an `HttpError`, and nothing else. */
  request(request: HttpRequest): Promise<HttpResponse>
  /** Ends the requests in flight and closes the kept connections. */
  close(): void
}

/** One request on the wire. Following a redirect makes the next. */
export interface Hop {
  url: URL
  method: string
  headers: Readonly<Record<string, string>>
  body: string | undefined
}
