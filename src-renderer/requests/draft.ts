import { useState } from 'react'
import type { Answer, QuestionView } from '#shared/api/requests'

export interface Reply {
  selected: string[]
  custom: string
}

/** By the question's id. */
export type Draft = Record<string, Reply | undefined>

const MAX_DRAFTS = 50
const drafts = new Map<string, Draft>()

export const replyIn = (draft: Draft, { id }: QuestionView): Reply =>
  (Object.hasOwn(draft, id) && draft[id]) || { selected: [], custom: '' }

/** What has been chosen and typed. It outlasts the card, which goes while a request's DSH is out of reach. */
export function useDraft(request: string): [Draft, (question: QuestionView, reply: Reply) => void] {
  const [draft, setDraft] = useState(() => drafts.get(request) ?? {})
  function change({ id }: QuestionView, reply: Reply) {
    const next = { ...draft, [id]: reply }
    for (const oldest of drafts.keys()) if (drafts.size >= MAX_DRAFTS) drafts.delete(oldest)
    drafts.set(request, next)
    setDraft(next)
  }
  return [draft, change]
}

/** A question with one choice takes its chosen option, or else the text. Undefined while nothing is answered. */
export function answerFrom(draft: Draft, questions: QuestionView[]): Answer | undefined {
  const answers = questions.map((question) => {
    const { selected, custom } = replyIn(draft, question)
    const offered = selected.filter((label) => question.options.some((option) => option.label === label))
    const words = question.multiple || offered.length === 0 ? custom.trim() : ''
    return { id: question.id, selected: offered, custom: words || undefined }
  })
  return answers.some(({ selected, custom }) => selected.length > 0 || custom) ? { kind: 'answer', answers } : undefined
}
