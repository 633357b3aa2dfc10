import * as z from 'zod/mini'
import { MAX_MESSAGE_CHARS, MAX_OPTIONS, MAX_QUESTIONS } from '../wire/request-limits'
import { viaSchema } from '../wire/requests'
import type { RequestEnd, Via } from '../wire/requests'
import { method } from './method'
import { everywhere } from './whereabouts'
import type { Whereabouts } from './whereabouts'

export interface QuestionView {
  id: string
  /** May have many lines: a plan follows the question that asks about it. */
  text: string
  options: { label: string; description: string }[]
  /** Several options may be chosen, and text added to them. Otherwise it takes one option or text. */
  multiple: boolean
}

export interface RequestEnding {
  /** `gone`: its DSH is no longer connected. The request opens again, with the same id, if that DSH comes back. */
  outcome: RequestEnd['outcome'] | 'gone'
  /** Null when nobody answered. */
  via: Via | null
  at: number
  /** Who answered and how, as a sentence in the user's language. */
  text: string
}

/** An approval or a question that an agent waits for. Every text is masked, and is printable but for line breaks and tabs. */
export interface RequestView extends Whereabouts {
  id: string
  session: string
  sessionTitle: string | null
  kind: 'approval' | 'question'
  tool: string
  /** The whole command, or every question. A place that cannot show all of it must offer no Allow. */
  text: string
  folder: string
  reason: string | null
  /** The sandbox mode that Allow would grant. */
  grants: string | null
  /** `allow` and `reject`, as far as they are offered, or the labels of a single question's options. */
  options: string[]
  questions: QuestionView[]
  since: number
  /** When a headless run stops waiting, and refuses. */
  expiresAt: number | null
  /** Why there is no Allow, in the user's language. A plan then lacks the option that approves it. */
  cannotAllow: string | null
  /** DSH's web page, always on loopback. DSH has no address for a single session. */
  link: string | null
  /** Null while it is open. */
  ending: RequestEnding | null
}

/** When the agent will read a follow-up, and that as a sentence in the user's language. */
export interface Told {
  delivery: 'newTurn' | 'nextStep' | 'afterAnswer' | 'afterResume'
  text: string
}

const message = z.string().check(z.maxLength(MAX_MESSAGE_CHARS))
const via = z._default(viaSchema, 'dashboard')

const questionAnswer = z.object({
  id: z.string(),
  /** Labels. */
  selected: z._default(z.array(z.string()).check(z.maxLength(MAX_OPTIONS)), []),
  custom: z.optional(message),
})

const answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('allow') }),
  z.object({ kind: z.literal('reject') }),
  /** A question that is left out is skipped. */
  z.object({ kind: z.literal('answer'), answers: z.array(questionAnswer).check(z.maxLength(MAX_QUESTIONS)) }),
])

export type Answer = z.input<typeof answer>

export const requestsApi = {
  /** The open ones and those that ended in the last ten minutes, oldest first. */
  'requests.list': method<RequestView[]>()('link', z.object(everywhere)),
  /** Resolves with the ended request once DSH has the answer. Refuses when it is gone or may not be allowed. */
  'requests.answer': method<RequestView>()('user', z.object({ id: z.string(), answer, via })),
  /** Sends a follow-up, and resolves once DSH has it. */
  'agents.tell': method<Told>()('user', z.object({ session: z.string(), text: message, via })),
}
