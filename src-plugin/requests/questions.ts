import { codeOf } from '#shared/errors'
import { excerpt } from '#shared/redact'
import { MASK } from '#shared/redact/spans'
import { showWhole } from '#shared/redact/whole'
import { MAX_PATH_CHARS, MAX_TEXT_CHARS } from '#shared/wire/fields'
import { MAX_OPTIONS, MAX_QUESTIONS, MAX_REQUEST_CHARS } from '#shared/wire/request-limits'
import type { HostAnswers, HostQuestion } from '../host'
import { nameOf } from '../observe/sessions'
import type { Description, Matter } from './open-requests'

/** Leaves room for the number that tells two alike apart. */
const LABEL_CHARS = 180
const DESCRIPTION_CHARS = 500
const ASKS_FOR_SECRET =
  /pass(?:word|wd|phrase|code)|secret|credential|token\b|\bpin\b|(?:\b|_)key\b|密码|密钥|口令|令牌/i

/** People and programs choose by these, and the model may repeat one, or masking may make two alike. */
function distinctLabels(texts: string[]): string[] {
  const labels = texts.map((text) => excerpt(String(text), LABEL_CHARS))
  const areDistinct = new Set(labels).size === labels.length && !labels.includes('')
  return areDistinct ? labels : labels.map((label, index) => `${index + 1}. ${label}`)
}

export function describeQuestions(asked: HostQuestion[], tool: string, cwd: string): Description | undefined {
  if (asked.length > MAX_QUESTIONS || asked.some(({ options = [] }) => options.length > MAX_OPTIONS)) return undefined
  const ids = distinctLabels(asked.map(({ id }) => id))
  let bar: Description['bar']
  const questions = asked.map(({ question, detail, options = [], multiSelect, intent }, index) => {
    const shown = showWhole(
      detail ? `${question}\n\n${detail}` : question,
      Math.floor(MAX_REQUEST_CHARS / asked.length),
    )
    const approves = options.findIndex(({ label }) => label === intent?.approve)
    // A plan is prose, so a mask in it hides nothing that runs.
    if (approves >= 0 && shown.hidden !== 'masked') bar ??= shown.hidden
    const labels = distinctLabels(options.map(({ label }) => label))
    return {
      id: ids[index]!,
      text: shown.text,
      options: options.map(({ description = '' }, place) => ({
        label: labels[place]!,
        description: excerpt(description, DESCRIPTION_CHARS),
      })),
      multiple: multiSelect === true,
      approves: approves < 0 ? undefined : approves,
    }
  })
  const folder = showWhole(cwd, MAX_PATH_CHARS).text
  return { kind: 'question', tool: nameOf(tool), text: '', folder, questions, bar }
}

/** What is typed in answer to "What is the password?" has nothing else to show that it is a secret. */
const asksForSecret = ({ id, question }: HostQuestion) => ASKS_FOR_SECRET.test(`${id} ${question}`)

function answered({ answers }: HostAnswers, asked: HostQuestion[]) {
  const typed = (custom: string) => (asked.some(asksForSecret) ? MASK : custom)
  const words = answers.map(
    ({ selected, custom }) => [...selected, ...(custom ? [typed(custom)] : [])].join(', ') || '–',
  )
  return { outcome: 'answered', answer: excerpt(words.join('; '), MAX_TEXT_CHARS) } as const
}

/** How DSH's answers and Belfry's replies map to each other. */
export const questionTerms = (asked: HostQuestion[]): Pick<Matter<HostAnswers>, 'read' | 'accept'> => ({
  read(result) {
    if (result.status === 'fulfilled') return { ...answered(result.value, asked), via: 'dsh' }
    return codeOf(result.reason) === 'NO_PROVIDER' ? 'nobody' : { outcome: 'cancelled' }
  },
  accept(reply, { questions, bar }) {
    if (reply.kind !== 'answer' || reply.choices.length !== asked.length) return undefined
    const { choices } = reply
    if (bar && choices.some(({ selected }, index) => selected.includes(questions[index]!.approves ?? -1))) {
      return undefined
    }
    const answers = choices.map(({ selected, custom }, index) => {
      const { id, options = [] } = asked[index]!
      return { id, selected: selected.flatMap((place) => options[place]?.label ?? []), ...(custom && { custom }) }
    })
    return { value: { answers }, end: answered({ answers }, asked) }
  },
})
