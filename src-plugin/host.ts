import type { Dispose } from '#shared/signal'

/** The parts of DSH that the plugin uses. They are declared here because it imports nothing from DSH. */

export interface HostSession {
  id: string
  header: { version: number; cwd?: string; parentSession?: string; origin?: string }
  append(type: string, data: unknown): void
  requestContext?(): { model?: string; contextWindow?: number } | undefined
}

interface HostBlock {
  type: string
  text?: string
}

export interface HostMessage {
  id: string
  role: 'user'
  content: HostBlock[]
  /** `kind` is `user` for a person's. */
  source: { kind?: string; [detail: string]: unknown }
}

export interface HostAgent {
  id: string
  session: HostSession
  ctx: HostContext
  status?: string
  options?: { model?: string }
  inbox?: {
    nextTurn?: readonly HostMessage[]
    nextStep?: readonly HostMessage[]
    prepend(target: 'next-turn' | 'next-step', message: HostMessage): void
  }
  /** Starts a turn, or queues one. */
  followup?(message: HostMessage): void
  /** Adds to the running turn, at its next step. */
  steer?(message: HostMessage): void
  cancel(cause: { kind: 'hook'; reason: string }, options: { keepInbox: boolean }): void
}

export interface HostCall {
  token: unknown
  callId: string
  name: string
  /** A raw string when the model sent broken JSON. */
  arguments: unknown
  agent?: HostAgent
  signal: AbortSignal
  /** The token of the code-mode call that made this one. */
  parent?: unknown
}

export interface HostResult {
  isError: boolean
  value?: unknown
  error?: { message: string; info?: { name?: string; code?: string } }
  content?: HostBlock[]
}

export interface HostTool {
  name: string
  description: string
  parameters: object
  output: { schema: object; render(args: unknown, value: never): { type: 'text'; text: string }[] }
  timeoutMs?: number
  isConcurrencySafe?(): boolean
  execute(args: unknown, call: HostCall): Promise<unknown>
}

/** Newer hosts add kinds and fields, so pass on whatever `next` gives. */
export type ToolDecision =
  | { kind: 'allow' }
  | { kind: 'deny'; reason: string }
  | { kind: 'ask'; reason?: string }
  | { kind: 'cancel' }

export interface HostStep {
  agent: HostAgent
  /** Already taken from the inbox. */
  messages: HostMessage[]
  turn: number
  step: number
  signal: AbortSignal
}

export type StepDecision = { kind: 'enter'; messages: HostMessage[] } | { kind: 'reject' }

export interface HostApproval {
  agent: HostAgent
  toolName: string
  callId?: string
  reason?: string
  signal?: AbortSignal
}

export type ApprovalOutcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'

export interface HostQuestion {
  id: string
  question: string
  /** The plan, when one is reviewed. `intent.approve` is then the label that approves it. */
  detail?: string
  intent?: { approve?: string }
  options?: { label: string; description?: string }[]
  multiSelect?: boolean
}

export interface HostQuestions {
  agent?: HostAgent
  questions?: HostQuestion[]
  signal?: AbortSignal
}

export interface HostAnswers {
  answers: { id: string; selected: string[]; custom?: string }[]
}

interface HostFailure {
  message?: string
  code?: string
}

export interface HostUsage {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export interface HostJob {
  id: string
  /** `running`, `stopping`, `completed`, `killed` or `failed`. */
  status: string
  /** Such as `exit code: 3` or `signal: SIGTERM`. */
  detail?: string
  /** Newer hosts say what ended it: its `producer`, a `kill` or a `teardown`. */
  cause?: string
  /** The id of its session, which newer hosts call `owner`. */
  ownerSession?: string
  owner?: string
}

/** The entries of a session's log that the plugin reads. There are many more. */
export interface LogEntries {
  'turn/start': { turn: number }
  'turn/end': { turn: number; reason?: { kind: string; error?: HostFailure } | null }
  'tool/call': { callId: string; name: string; arguments: unknown }
  'tool/result': { message?: { toolCallId?: string; source?: { callId?: string } }; error?: { code?: string } }
  'approval/asked': { id: string; toolName: string; callId?: string; reason?: string }
  'approval/decided': { id: string; outcome: string }
  'assistant/message': { usage?: HostUsage; message?: { content?: HostBlock[] } }
  'compaction/summary': { usage?: HostUsage; model?: string; shadowedTokenCount?: number }
  'todo/write': { todos?: unknown }
  'llm/retry': { retry: number; failure?: HostFailure }
  'request/context': { model?: string }
  'session/title': { title?: string }
  'command/run': { name?: string }
  'sandbox/mode': { mode?: string }
  /** Newer hosts only. */
  'job/settled': Omit<HostJob, 'id'> & { jobId: string }
}

export type LogEvent = { [Type in keyof LogEntries]: { type: Type; data: LogEntries[Type] } }[keyof LogEntries]

/** A listener with `next` must return its answer, and fails the call or the turn if it throws. */
export interface HostEvents {
  'tools/pre-execute'(call: HostCall, next: () => Promise<ToolDecision>): ToolDecision | Promise<ToolDecision>
  'tools/execute'(call: HostCall, next: () => Promise<HostResult>): Promise<HostResult>
  'tools/result'(call: HostCall, result: HostResult): void
  'agent/pre-step'(step: HostStep, next: () => Promise<StepDecision>): Promise<StepDecision>
  'agent/created'(payload: { agent: HostAgent }): void
  'agent/disposed'(payload: { agent: HostAgent }): void
  'agent/status'(payload: { agent: HostAgent; status: string }): void
  'agent/error'(payload: { agent: HostAgent; error: unknown }): void
  'session/event'(session: HostSession, event: LogEvent): void
  'approval/request'(request: HostApproval, next: () => Promise<ApprovalOutcome>): Promise<ApprovalOutcome>
  /** Newer hosts only. */
  'user-questions/request'(request: HostQuestions, next: () => Promise<HostAnswers>): Promise<HostAnswers>
}

/** Any of them may be absent, by profile or by version. */
export interface HostServices {
  agents: { list(): HostAgent[] }
  approval: {
    /** Throws outside a turn. */
    request(request: HostApproval): Promise<ApprovalOutcome>
    effectivePolicy?(session: HostSession): string
  }
  /** Newer hosts have `events` in place of `onJobsChanged`, and know an owner by its id. */
  jobs: {
    list(owner?: HostAgent | string): HostJob[]
    kill(id: string, caller: HostAgent | string | undefined, reason: string): unknown
    onJobsChanged?(listener: () => void): Dispose
    events?: {
      subscribe(filter: { owners: 'all' }, listener: (event: { job?: HostJob; cause?: string }) => void): Dispose
    }
  }
  profileContext: { name?: string }
  sandboxPolicy: { resolve(target: { session?: HostSession }): { mode: string; workspaceRoot?: string } }
  sessionTitle: { get(session: HostSession): { title?: string } | undefined }
  /** Only older hosts have `registerProvider`. */
  userQuestions: { ask(request: HostQuestions): Promise<HostAnswers>; registerProvider?: unknown }
  webServer: { port?: number }
  tokenMeter: { measure(session: HostSession): { surfaceTokens: number } }
  workingDirectory: { get(session: HostSession): string | undefined }
}

/** For the hooks that run on every call or chunk: outermost, and whichever agent's scope the event is for. */
export const EVERY_CALL = { prepend: true, global: true }

export interface HostContext {
  root?: HostContext
  on<Name extends keyof HostEvents>(
    event: Name,
    listener: HostEvents[Name],
    options?: { prepend?: boolean; global?: boolean },
  ): Dispose
  get<Name extends keyof HostServices>(service: Name): HostServices[Name] | undefined
  get(service: string): unknown
  effect(setup: () => () => unknown): Dispose
  tools: {
    register(tool: HostTool): Dispose
    guard(guard: (call: HostCall) => string | undefined): Dispose
    schemas(agent?: HostAgent): { name: string; parameters?: { properties?: Record<string, unknown> } }[]
    get?(name: string, agent?: HostAgent): { timeoutMs?: number } | undefined
  }
  systemPrompt: { section(section: { name: string; order: number; text: string; interpolate: false }): Dispose }
}
