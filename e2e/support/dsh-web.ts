import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { WebSocket } from 'ws'
import { postJson } from './http'
import type { Scratch } from './scratch'
import { waitFor } from './wait'

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: any
}

export interface Approval {
  toolName: string
  reason?: string
  allow(): Promise<void>
  reject(): Promise<void>
}

export interface Question {
  questions: { id: string; question: string }[]
  /** Gives the same text as the answer to every question. */
  answer(text: string): Promise<void>
}

export interface WebSession {
  id: string
  /** The session's log since this DSH started. */
  events(): SessionEvent[]
  /** Sends a prompt and returns at once. */
  send(prompt?: string): Promise<void>
  /** Waits for the next turn's end that has not been waited for, and gives its reason, such as `{ kind: 'completed' }`. */
  turnEnd(): Promise<{ kind: string; [detail: string]: any }>
  /** `send`, then `turnEnd`. */
  prompt(prompt?: string): ReturnType<WebSession['turnEnd']>
  /**
   * Waits for the next approval that DSH puts to the person. A script brings one about with
   * `bash(command, { sandbox_permissions: 'danger-full-access', justification: 'why' })`.
   */
  approval(): Promise<Approval>
  question(): Promise<Question>
  cancel(): Promise<void>
  /** Runs a slash command and gives its result. */
  command(line: string): Promise<{ kind: string; text?: string }>
  compact(): Promise<void>
}

export interface WebApi {
  url: string
  /** Calls a method of DSH's own API, such as `session.list`. */
  rpc(method: string, payload?: object): Promise<any>
  /** With the `sessionId` of an earlier DSH in the same scratch, this resumes that session. */
  createSession(options?: { cwd?: string; sessionId?: string; agentPreset?: string }): Promise<WebSession>
}

interface Frame {
  rpcId: string
  payload: { type: string; sessionId?: string; [field: string]: any }
}

/** Drives DSH's web profile through the API that its own page uses. */
export async function connectWeb(scratch: Scratch, url: string, workspace: string): Promise<WebApi> {
  const frames: Frame[] = []
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`)
  socket.on('message', (data) => frames.push(JSON.parse(String(data))))
  await once(socket, 'open')
  socket.on('error', () => {})
  scratch.defer(() => socket.terminate())

  async function post(path: string, message: object): Promise<any> {
    const response = await postJson(`${url}/api/${path}`, message)
    if (!response.ok) throw new Error(`DSH answered ${path} with ${response.status}: ${await response.text()}`)
    return response.json()
  }

  async function rpc(method: string, payload: object = {}) {
    const { result } = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
    if (!result.ok) throw new Error(`DSH refused ${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  async function respond({ rpcId, payload: { sessionId } }: Frame, answer: object) {
    const result = { ok: true, value: { sessionId, ...answer } }
    const receipt = await post('respond', { type: 'client-response', rpcId, result })
    if (!receipt.accepted) throw new Error(`DSH did not take the answer: ${receipt.reason}`)
  }

  function sessionOf(sessionId: string): WebSession {
    const own = () => frames.filter((frame) => frame.payload.sessionId === sessionId)
    const taken = new Set<Frame>()
    const take = (type: string) =>
      waitFor(`${type} in DSH's session`, () => {
        const frame = own().find((frame) => !taken.has(frame) && (frame.payload.event ?? frame.payload).type === type)
        if (frame) taken.add(frame)
        return frame
      })

    const session: WebSession = {
      id: sessionId,
      events: () => own().flatMap((frame) => frame.payload.event ?? []),
      send: (text = 'Run the script') =>
        rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] }),
      turnEnd: async () => (await take('turn/end')).payload.event.data.reason,
      prompt: (text) => session.send(text).then(session.turnEnd),
      async approval() {
        const frame = await take('approval/requested')
        const { approvalId, toolName, reason } = frame.payload
        const decide = (outcome: string) => () => respond(frame, { approvalId, outcome })
        return { toolName, reason, allow: decide('allowed-once'), reject: decide('rejected') }
      },
      async question() {
        const frame = await take('question/requested')
        const questions: Question['questions'] = frame.payload.questions
        const answers = (custom: string) => questions.map(({ id }) => ({ id, selected: [], custom }))
        return { questions, answer: (text) => respond(frame, { answer: { answers: answers(text) } }) }
      },
      cancel: () => rpc('session.cancel', { sessionId }),
      async command(line) {
        const execution = await rpc('commands/execute', { args: { agentId: sessionId, line, images: [] } })
        if (!execution) throw new Error(`DSH has no command ${line}`)
        return execution.result
      },
      async compact() {
        const result = await session.command('/compact')
        if (result.kind !== 'success') throw new Error(`DSH did not compact: ${result.text}`)
        await take('compaction/summary')
      },
    }
    return session
  }

  return {
    url,
    rpc,
    createSession: async (options) =>
      sessionOf((await rpc('session.create', { cwd: workspace, ...options })).sessionId),
  }
}
