import * as z from 'zod/mini'
import { OUTCOMES } from '../outcome'
import { controlEvents } from './control-events'
import { deviceEvents } from './device-events'
import { amount, event, name, path, text } from './fields'
import { requestEvents } from './requests'
import { holdEvents } from './hold-events'
import { progressEvents } from './progress-events'

/** `call` numbers a call within its plugin instance. A call with no agent has no session. */
const callIdentity = { session: z.optional(name), call: amount, tool: name, summary: text }
const failure = z.object({ message: text, code: z.optional(name) })

// The plugin translates DSH's words into these. A spool may hold others, from before it did.
/** `aborted` by a person; `interrupted` by the end of an earlier process; `unfinished` at a limit, or in any other way. */
const turnEnding = z.catch(z.enum(['completed', 'aborted', 'interrupted', 'error', 'unfinished']), 'unfinished')
/** The agent can write nowhere, in its workspace, or anywhere. */
export const sandboxMode = z.catch(z.enum(['read-only', 'workspace-write', 'danger-full-access', 'other']), 'other')

export type TurnEnding = z.output<typeof turnEnding>
export type SandboxMode = z.output<typeof sandboxMode>

export const pluginEventSchema = z.discriminatedUnion('type', [
  /** All that is known of a session: first of its events, and again whenever any of it changes. */
  event('session', {
    session: name,
    cwd: path,
    title: z.optional(text),
    model: z.optional(name),
    sandboxMode: z.optional(sandboxMode),
    /** Set for a subagent and for a fork. */
    parent: z.optional(name),
    subagent: z.boolean(),
    /** The `checksFile` setting of this profile, absolute or relative to `cwd`. */
    checksFile: path,
  }),
  event('session-end', { session: name }),
  event('turn-start', { session: name, turn: amount }),
  event('turn-end', {
    session: name,
    turn: amount,
    reason: turnEnding,
    durationMs: amount,
    error: z.optional(failure),
  }),
  /** Sent only for a call that is still running when its batch leaves, and again if it goes on as a background `job`. */
  event('call-start', {
    ...callIdentity,
    deadlineMs: z.optional(amount),
    job: z.optional(z.boolean()),
    description: z.optional(text),
  }),
  /** A started call is no longer in flight: the calls that it made count instead. */
  event('call-delegated', { session: z.optional(name), call: amount }),
  event('call', {
    ...callIdentity,
    outcome: z.enum(OUTCOMES),
    code: z.optional(name),
    error: z.optional(text),
    /** The outcome rests on DSH's guess that the sandbox refused a command. */
    inferred: z.optional(z.boolean()),
    /** Absent when the call never ran, or ran as a background job. */
    latencyMs: z.optional(amount),
    bytesIn: amount,
    bytesOut: amount,
  }),
  event('wait-start', { session: name, wait: name, kind: z.enum(['approval', 'question']), tool: name, summary: text }),
  event('wait-end', { session: name, wait: name }),
  /** `input` leaves out cached tokens; `output` includes reasoning. */
  event('usage', {
    session: name,
    model: z.optional(name),
    input: amount,
    cacheRead: amount,
    cacheWrite: amount,
    output: amount,
    /** The size of the conversation after this request. A summary's request has none. */
    context: z.optional(z.object({ used: amount, window: z.optional(amount) })),
  }),
  event('retry', { session: name, attempt: amount, error: failure }),
  event('agent-error', { session: name, error: failure }),
  event('process', { cpuPercent: amount, rssBytes: amount, heapBytes: amount }),
  /** Events that passed the spool's bound. */
  event('dropped', { count: amount }),
  /** Faults that the plugin caught in one place. `error` comes with the first of each kind. */
  event('caught', { where: name, count: amount, error: z.optional(text) }),
  /** The current mistakes in this profile's settings or rules. It replaces the last list from that source. */
  event('problems', { source: z.enum(['settings', 'rules']), messages: z.array(text).check(z.maxLength(50)) }),
  ...controlEvents,
  ...requestEvents,
  ...deviceEvents,
  ...holdEvents,
  ...progressEvents,
])

export type PluginEvent = z.output<typeof pluginEventSchema>
export type EventOf<Type extends PluginEvent['type']> = Extract<PluginEvent, { type: Type }>

/** Consecutive events of one plugin instance. They are numbered from 1, and `first` is the number of the first. */
export interface EventBatch {
  first: number
  events: PluginEvent[]
}

/** One loaded copy of the plugin. */
export interface InstanceInfo {
  id: string
  pid: number
  startedAt: number
  pluginVersion: string
  dshVersion?: string
  profile?: string
}
