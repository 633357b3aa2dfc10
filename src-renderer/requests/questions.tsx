import { useId } from 'react'
import type { Answer, QuestionView, RequestView } from '#shared/api/requests'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import { MAX_MESSAGE_CHARS } from '#shared/wire/request-limits'
import { useMessages } from '../store/language'
import { TextArea } from '../ui/form'
import { sendOnEnter } from '../ui/send-on-enter'
import { SteadyButton } from '../ui/steady-button'
import { answerFrom, replyIn } from './draft'
import type { Draft, Reply } from './draft'

interface QuestionProps {
  question: QuestionView
  reply: Reply
  onChange(reply: Reply): void
  /** Given when one press on an option is the whole answer. */
  onPick?(label: string): void
  onEnter(): void
}

function Options({ question: { options, multiple }, reply, onChange, onPick }: QuestionProps) {
  const group = useId()
  const { selected } = reply

  function toggle(label: string) {
    const others = multiple ? selected.filter((one) => one !== label) : []
    onChange({ ...reply, selected: multiple && selected.includes(label) ? others : [...others, label] })
  }

  return options.map(({ label, description }) => {
    const note = description && <span className="muted small">{description}</span>
    return onPick ? (
      <SteadyButton key={label} className="button request-option" label={label} onClick={() => onPick(label)}>
        {note}
      </SteadyButton>
    ) : (
      <label key={label} className="checkbox request-choice">
        <input
          type={multiple ? 'checkbox' : 'radio'}
          name={group}
          checked={selected.includes(label)}
          onChange={() => toggle(label)}
        />
        <span>
          {label} {note}
        </span>
      </label>
    )
  })
}

function Question(props: QuestionProps) {
  const m = useMessages(needsYouMessages)
  const { question, reply, onChange, onEnter } = props
  const { text, options, multiple } = question
  const label = options.length === 0 ? m.yourAnswer : multiple ? m.addWords : m.orOwnWords

  return (
    <fieldset className="request-question">
      <legend>{text}</legend>
      <Options {...props} />
      <TextArea
        className="input"
        rows={1}
        aria-label={label}
        placeholder={label}
        maxLength={MAX_MESSAGE_CHARS}
        value={reply.custom}
        onChange={(custom) => onChange({ custom, selected: multiple ? reply.selected : [] })}
        onKeyDown={sendOnEnter(onEnter)}
      />
    </fieldset>
  )
}

interface QuestionsProps {
  request: RequestView
  draft: Draft
  disabled: boolean
  onChange(question: QuestionView, reply: Reply): void
  send(answer: Answer): void
}

export function Questions({ request: { questions }, draft, disabled, onChange, send }: QuestionsProps) {
  const isOnePress = questions.length === 1 && !questions[0]?.multiple

  /** Enter in the first of several boxes must not skip the rest. */
  function sendIfWhole() {
    const answer = answerFrom(draft, questions)
    if (answer && questions.every((question) => answerFrom(draft, [question]))) send(answer)
  }

  return (
    <fieldset className="request-questions" disabled={disabled}>
      {questions.map((question) => (
        <Question
          key={question.id}
          question={question}
          reply={replyIn(draft, question)}
          onChange={(reply) => onChange(question, reply)}
          onPick={
            isOnePress
              ? (label) => send({ kind: 'answer', answers: [{ id: question.id, selected: [label] }] })
              : undefined
          }
          onEnter={sendIfWhole}
        />
      ))}
    </fieldset>
  )
}
