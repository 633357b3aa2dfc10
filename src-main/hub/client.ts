import { randomUUID } from 'node:crypto'
import { type IncomingMessage, request } from 'node:http'
import { json } from 'node:stream/consumers'
import type { MethodName, Params, Result } from '#shared/api/methods'
import { codeOf } from '#shared/errors'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { isSignedByHub, readHubFile } from '#shared/node/hub-file'
import type { HomePaths } from '#shared/node/paths'
import { Refusal } from './refusal'
import { isWriteRefused, withUserProof } from './user-proof'

const HELLO_TIMEOUT_MS = 5000
const CALL_TIMEOUT_MS = 60_000

/** The way to call a hub from another process. A call rejects with a `Refusal` or a `NoHubError`. */
export interface HubClient {
  url: string
  version: string
  /** Calls a method as the user, which takes the right to write to Belfry's folder. `computer` names another to answer. */
  call<Name extends MethodName>(method: Name, params: Params<Name>, computer?: string | null): Promise<Result<Name>>
  /** Calls a method with the link token, which works from inside a sandbox too. */
  read<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>>
}

/** Belfry is not running, or does not answer. */
export class NoHubError extends Error {
  constructor(
    message: string,
    readonly isFrozen = false,
  ) {
    super(message)
  }
}

interface HubPlace {
  paths: HomePaths
  language: Language
}

/** Not the client in net/http, whose loading would slow `belfry status`. */
async function exchange<Body>(url: string, timeoutMs: number, post?: { authorization?: string; params: unknown }) {
  const headers = post?.authorization ? { authorization: post.authorization } : {}
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: post ? 'POST' : 'GET', headers, signal: AbortSignal.timeout(timeoutMs) }, resolve)
      .on('error', reject)
      .end(post && JSON.stringify(post.params))
  })
  const body = (await json(reply)) as Body & { error?: string }
  if (body.error !== undefined) throw new Refusal(reply.statusCode ?? 400, body.error)
  return body
}

/** One call of a method, on a hub that is known to be the real one. */
export const postToHub = async (url: string, method: string, params: unknown, authorization?: string) =>
  (await exchange<{ result: unknown }>(`${url}/api/${method}`, CALL_TIMEOUT_MS, { authorization, params })).result

/** The running app, once it has proved that it wrote `hub.json`. */
export async function connectToHub({ paths, language }: HubPlace): Promise<HubClient> {
  const t = cliMessages[language]
  const hub = readHubFile(paths.hub)
  if (!hub) throw new NoHubError(t.notRunning)
  const { url } = hub
  const challenge = randomUUID()
  const hello = await exchange<{ version?: string; signature?: string }>(
    `${url}/health?challenge=${challenge}`,
    HELLO_TIMEOUT_MS,
  ).catch((error) => {
    throw codeOf(error) === 'ABORT_ERR' ? new NoHubError(t.notAnswering(url), true) : new NoHubError(t.notRunning)
  })
  if (!hello.signature || !isSignedByHub(hub, challenge, hello.signature)) throw new NoHubError(t.notRunning)

  function post(method: string, params: unknown, authorization: string, computer?: string | null) {
    const query = new URLSearchParams({ locale: language, ...(computer && { computer }) })
    return postToHub(url, `${method}?${query}`, params, authorization).catch((error: unknown) => {
      throw error instanceof Refusal ? error : new NoHubError(t.notAnswering(url))
    }) as Promise<never>
  }

  return {
    url,
    version: String(hello.version),
    read: (method, params) => post(method, params, `Bearer ${hub.token}`),
    call: (method, params, computer) =>
      withUserProof(paths.home, (secret) => post(method, params, `Proof ${secret}`, computer)).catch(
        (error: unknown) => {
          throw isWriteRefused(error) ? new Refusal(403, t.notTheUser(paths.home)) : error
        },
      ),
  }
}

export const findHub = (place: HubPlace): Promise<HubClient | undefined> => connectToHub(place).catch(() => undefined)
