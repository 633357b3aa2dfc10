import type { QuestionView } from '#shared/api/requests'
import type { Step } from './choices'

/** How far the person is with a request's questions, which a message shows one at a time. */
export interface Progress {
  answers: { id: string; selected: string[]; custom?: string }[]
  /** Of the present question. */
  ticked: string[]
}

export const NO_PROGRESS: Progress = { answers: [], ticked: [] }

export function takeStep({ answers, ticked }: Progress, step: Step, questions: QuestionView[]): Progress {
  const id = questions[answers.length]?.id
  if (id === undefined) return { answers, ticked }
  switch (step.do) {
    case 'toggle': {
      const others = ticked.filter((label) => label !== step.label)
      return { answers, ticked: others.length < ticked.length ? others : [...ticked, step.label] }
    }
    case 'pick':
      return { answers: [...answers, { id, selected: [step.label] }], ticked: [] }
    case 'next':
      return { answers: [...answers, { id, selected: ticked, custom: step.custom }], ticked: [] }
    case 'back': {
      const earlier = answers.slice(0, -1)
      return { answers: earlier, ticked: questions[earlier.length]?.multiple ? (answers.at(-1)?.selected ?? []) : [] }
    }
  }
}
