import * as z from 'zod/mini'
import type { AgentAction } from '../api/agents'
import type { PauseCause } from '../budgets'
import type { CheckStatus } from '../checks/status'
import type { DeviceNews } from './device-events'
import { amount, name, path } from './fields'
import { MAX_BATCH_EVENTS, MAX_WATCHED_FOLDERS } from './link-limits'
import { answerResultSchema, raisedRequestSchema, requestEndSchema, tellResultSchema } from './requests'
import type { PersonFrame } from './requests'

const count = z.int().check(z.gte(1))
const version = z.string().check(z.regex(/^[\w.+-]{1,64}$/))

export const instanceSchema = z.object({
  id: z.string().check(z.regex(/^[\da-f]{32}$/)),
  pid: count,
  startedAt: amount,
  pluginVersion: version,
  dshVersion: z.optional(name),
  profile: z.optional(name),
})

/** The first frame. It and the hub's `proof` keep their shape in every version. */
export const challengeSchema = z.object({ type: z.literal('challenge'), protocol: z.int(), version, challenge: name })

/** The instance's id is the hash of `secret`, which is in no file: the link token is not enough to pose as it. */
export const helloSchema = z.object({
  type: z.literal('hello'),
  instance: instanceSchema,
  secret: name,
  /** It raises requests once it is asked to, and takes answers and follow-ups. */
  answers: z.optional(z.boolean()),
})

/** Each event is checked by itself, so that a bad one costs only that one. */
export const eventsFrameSchema = z.object({
  type: z.literal('events'),
  first: count,
  events: z.array(z.unknown()).check(z.maxLength(MAX_BATCH_EVENTS)),
})

const watchedFolder = z.object({ folder: path, checksFile: path })
export type WatchedFolder = z.output<typeof watchedFolder>

const refusal = z.enum(['unknownSession', 'parentPaused'])
export type CommandRefusal = z.output<typeof refusal>

/** What a plugin may send after its `hello`. */
export const pluginFrameSchema = z.discriminatedUnion('type', [
  eventsFrameSchema,
  /** The folders whose checks it wants to hear of. The first one starts the statuses. */
  z.object({ type: z.literal('watch'), folders: z.array(watchedFolder).check(z.maxLength(MAX_WATCHED_FOLDERS)) }),
  z.object({ type: z.literal('run-checks'), id: count, folder: path, check: z.optional(path) }),
  /** Answers a `command`. */
  z.object({ type: z.literal('done'), id: count, refusal: z.optional(refusal) }),
  z.object({ type: z.literal('request'), request: z.catch(z.optional(raisedRequestSchema), undefined) }),
  requestEndSchema,
  /** Answers an `answer` or a `tell`. */
  z.object({ type: z.literal('replied'), id: count, result: z.union([answerResultSchema, tellResultSchema]) }),
])

export type PluginFrame = z.output<typeof pluginFrameSchema | typeof challengeSchema | typeof helloSchema>

export interface CheckProblem {
  workspace?: string
  text: string
}

export type HubFrame =
  | { type: 'proof'; protocol: number; signature: string }
  /** Events up to this number are committed. */
  | { type: 'ack'; through: number }
  /** A commit failed: send again all that is not acknowledged. */
  | { type: 'resend' }
  /** What changed since the last one on this connection. `folders` answers `watch`, with each folder's workspace. */
  | {
      type: 'statuses'
      changed: CheckStatus[]
      removed: string[]
      problems?: CheckProblem[]
      folders?: [folder: string, workspace: string][]
    }
  /** Raise the open requests, and each new one. An older hub would hang up on them, and never sends this. */
  | { type: 'send-requests' }
  | (PersonFrame & { id: number })
  /** All of them: before the first statuses, and at each change. */
  | { type: 'devices'; devices: DeviceNews[] }
  | { type: 'checks-ran'; id: number; error?: string }
  /** With no `by`, a person asks. A resume with one lifts only a pause that has that cause. */
  | { type: 'command'; id: number; action: AgentAction; session: string; by?: PauseCause }
