import type { Answer } from '#shared/api/requests'
import type { Language } from '#shared/messages/define'
import { requestMessages } from '#shared/messages/requests'
import type { Choice, RaisedQuestion, RaisedRequest, Reply } from '#shared/wire/requests'
import type { Bar } from './view'

type Given = Extract<Answer, { kind: 'answer' }>['answers'][number]

function choiceOf({ options, multiple }: RaisedQuestion, given: Given | undefined, language: Language): Choice {
  const t = requestMessages[language]
  const selected = [...new Set(given?.selected)].map((chosen) => {
    const index = options.findIndex(({ label }) => label === chosen)
    if (index < 0) throw new Error(t.noSuchOption(chosen))
    return index
  })
  const custom = given?.custom?.trim() || undefined
  if (!multiple && selected.length + (custom ? 1 : 0) > 1) throw new Error(t.onlyOne)
  return { selected, custom }
}

/** A person's answer in the plugin's terms. Throws words fit to show when it does not suit the request. */
export function replyTo(request: RaisedRequest, answer: Answer, bar: Bar | undefined, language: Language): Reply {
  const t = requestMessages[language]
  const { kind, questions } = request
  if (answer.kind !== 'answer') {
    if (kind === 'question') throw new Error(t.isQuestion)
    if (answer.kind === 'allow' && bar) throw new Error(t.cannotAllow[bar])
    return { kind: answer.kind }
  }
  if (kind === 'approval') throw new Error(t.isApproval)

  const given = questions.map(({ id }) => answer.answers.find((one) => one.id === id))
  const stray = answer.answers.find((one) => !given.includes(one))
  if (stray) throw new Error(t.noSuchQuestion(stray.id))
  const choices = questions.map((question, index) => choiceOf(question, given[index], language))
  if (choices.every(({ selected, custom }) => selected.length === 0 && !custom)) throw new Error(t.emptyAnswer)
  const approves = choices.some(({ selected }, index) => selected.includes(questions[index]!.approves ?? -1))
  if (approves && bar) throw new Error(t.cannotAllow[bar])
  return { kind: 'answer', choices }
}
