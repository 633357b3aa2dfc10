import * as z from 'zod/mini'
import { amount, event, name, path, text } from './fields'
import { MAX_OPTIONS, MAX_QUESTIONS, MAX_REQUEST_CHARS } from './request-limits'

/** Where the person was: DSH's own page, one of Belfry's places on this computer, or a channel, by its id. */
export type Via = 'dsh' | 'dashboard' | 'toast' | 'terminal' | `channel:${string}`

export const viaSchema = z.custom<Via>(
  (value) => typeof value === 'string' && /^(?:dsh|dashboard|toast|terminal|channel:.{1,200})$/.test(value),
)

const requestId = z.string().check(z.regex(/^[\da-f]{8}$/))
const kind = z.enum(['approval', 'question'])
const wholeText = z.string().check(z.maxLength(MAX_REQUEST_CHARS))

const question = z.object({
  id: name,
  text: wholeText,
  options: z.array(z.object({ label: name, description: text })).check(z.maxLength(MAX_OPTIONS)),
  multiple: z.boolean(),
  /** The option that approves a plan, and so counts as an Allow. */
  approves: z.optional(amount),
})

export const raisedRequestSchema = z.object({
  id: requestId,
  session: name,
  kind,
  tool: name,
  /** What will run, with secrets masked. Empty for a question. */
  text: wholeText,
  folder: path,
  reason: z.optional(text),
  grants: z.optional(name),
  questions: z.array(question).check(z.maxLength(MAX_QUESTIONS)),
  since: amount,
  expiresAt: z.optional(amount),
  /** Why it may not be allowed: its session can write to Belfry's folder, or the text does not show all that would run. */
  bar: z.optional(z.enum(['exposed', 'tooLong', 'masked', 'unprintable', 'unknownCall'])),
  /** Of DSH's web page. A number, so that a plugin can name no other host. */
  webPort: z.optional(z.int().check(z.gte(1), z.lte(65_535))),
})

const ending = {
  /** `expired`: nobody answered in time. `cancelled`: its turn ended, or the person dismissed it in DSH. */
  outcome: z.enum(['allowed', 'rejected', 'answered', 'expired', 'cancelled']),
  via: z.optional(viaSchema),
  /** What was chosen or typed, masked. */
  answer: z.optional(text),
}

export const requestEndSchema = z.object({ type: z.literal('request-end'), request: requestId, ...ending })

/** For the history. Requests themselves travel as frames, since each belongs to one connection. */
export const requestEvents = [
  event('answer', { session: name, request: requestId, kind, tool: name, summary: text, waitedMs: amount, ...ending }),
  event('told', { session: name, text, via: viaSchema }),
] as const

export const answerResultSchema = z.enum(['taken', 'gone', 'refused'])
export const tellResultSchema = z.enum(['newTurn', 'nextStep', 'unknownSession', 'subagent', 'exiting', 'refused'])

export type RaisedRequest = z.output<typeof raisedRequestSchema>
export type RaisedQuestion = z.output<typeof question>
export type RequestEnd = Omit<z.output<typeof requestEndSchema>, 'type' | 'request'>
export type AnswerResult = z.output<typeof answerResultSchema>
export type TellResult = z.output<typeof tellResultSchema>

/** One for each question, in their order. Options go by position, since their labels were masked. */
export interface Choice {
  selected: number[]
  custom?: string
}

export type Reply = { kind: 'allow' } | { kind: 'reject' } | { kind: 'answer'; choices: Choice[] }

/** What the person sends to DSH. The plugin confirms each with a `replied` frame. */
export type PersonFrame =
  | { type: 'answer'; request: string; reply: Reply; via: Via }
  | { type: 'tell'; session: string; text: string; via: Via }
