import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { messageOf } from '#shared/errors'
import { valueAt } from '#shared/input/json-path'
import { signInMessages } from '#shared/messages/sign-in'
import { VERSION } from '#shared/version'
import type { Credentials } from './credentials'
import type { Dispatch } from './dispatch'
import { jsonReply } from './http-route'
import type { HttpReply, HttpRoute } from './http-route'
import { Refusal } from './refusal'
import { isSameOrigin } from './same-origin'
import type { SignIns } from './sign-in'

const MAX_BODY_BYTES = 2 ** 20

export interface HttpParts {
  credentials: Credentials
  signIns: SignIns
  dispatch: Dispatch
  /** By the start of their paths. */
  routes: Record<string, HttpRoute>
  sign(challenge: string): string
}

async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length
    if (bytes > MAX_BODY_BYTES) throw new Refusal(413, 'The body is larger than 1 MiB')
    chunks.push(chunk)
  }
  try {
    return bytes ? JSON.parse(Buffer.concat(chunks).toString()) : undefined
  } catch {
    throw new Refusal(400, 'The body is not JSON')
  }
}

function send(response: ServerResponse, { status, contentType, body }: HttpReply) {
  if (status === 413) response.setHeader('Connection', 'close')
  response.writeHead(status, { 'Content-Type': contentType, 'Cache-Control': 'no-store' }).end(body)
}

export function createHttpHandler({ credentials, signIns, dispatch, routes, sign }: HttpParts): RequestListener {
  function requireAccess(request: IncomingMessage) {
    const access = credentials.accessOf(request.headers.authorization)
    if (!access) throw new Refusal(401, 'Send the token in hub.json as "Authorization: Bearer <token>"')
    return access
  }

  async function signIn(request: IncomingMessage): Promise<HttpReply> {
    const body = await readJsonBody(request)
    const [code, token, ticket, pin] = ['code', 'token', 'ticket', 'pin']
      .map((name) => valueAt(body, [name]))
      .map((value) => (typeof value === 'string' ? value : undefined))
    const result = ticket ? signIns.confirm(ticket, pin ?? '') : await signIns.claim(code ?? '', token)
    if (!('refused' in result)) return jsonReply(200, { result })
    const { refused } = result
    const t = signInMessages.en
    const error = refused === 'wrongPin' ? t.wrongPin : `${t.refused[refused].title}. "belfry open" makes a new one`
    return jsonReply(401, { ok: false, refused, error })
  }

  async function callMethod(name: string, query: URLSearchParams, request: IncomingMessage, response: ServerResponse) {
    const access = requireAccess(request)
    const gone = new AbortController()
    response.once('close', () => response.writableEnded || gone.abort())
    const [computer, locale] = [query.get('computer'), query.get('locale') ?? undefined]
    return dispatch(name, await readJsonBody(request), { access, computer, locale, signal: gone.signal })
  }

  /** Nothing means that the request was for a file of the dashboard. */
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<HttpReply | undefined> {
    if (!isSameOrigin(request.headers)) throw new Refusal(403, 'Only this computer and this origin may ask')
    const { method = 'GET' } = request
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://hub')

    if (pathname === '/health') {
      const challenge = searchParams.get('challenge')
      return jsonReply(200, { ok: true, version: VERSION, signature: challenge ? sign(challenge) : undefined })
    }
    if (pathname.startsWith('/api/')) {
      if (method !== 'POST') throw new Refusal(405, 'Methods are called with POST')
      const name = pathname.slice('/api/'.length)
      if (name === 'sign-in') return signIn(request)
      return jsonReply(200, {
        result: (await callMethod(name, searchParams, request, response)) ?? null,
      })
    }
    for (const [prefix, route] of Object.entries(routes)) {
      if (pathname !== prefix && !pathname.startsWith(`${prefix}/`)) continue
      requireAccess(request)
      return route({ method, path: pathname.slice(prefix.length), body: await readJsonBody(request) })
    }
    const { serveDashboard } = await import('./static-files')
    serveDashboard(request, response)
    return undefined
  }

  return (request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff')
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin')
    void answer(request, response)
      .catch((error) =>
        jsonReply(error instanceof Refusal ? error.status : 400, { ok: false, error: messageOf(error) }),
      )
      .then((reply) => reply && send(response, reply))
  }
}
