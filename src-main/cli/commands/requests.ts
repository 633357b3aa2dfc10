import type { Answer, QuestionView, RequestView } from '#shared/api/requests'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { requestMessages } from '#shared/messages/requests'
import { requestCliMessages } from '#shared/messages/requests-cli'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { sessionChoices, sessionsNamed, shownId } from '../computer-lines'
import { commandFor, requestLines } from '../request-lines'
import { printLines } from '../terminal'

/** A named one may be over, and the hub then says who answered it. Nothing is ever picked from several. */
export function pickRequest(all: RequestView[], idStart: string | undefined, language: Language): RequestView {
  const t = requestCliMessages[language]
  // An empty id is a script's unset variable, and names nothing.
  const [request, ...others] = all.filter((one) =>
    idStart === undefined ? !one.ending : idStart !== '' && shownId(one).startsWith(idStart),
  )
  if (!request) throw new CliError(idStart === undefined ? t.noRequest : t.noSuchRequest(idStart))
  if (others.length === 0) return request
  throw new CliError(
    [t.chooseRequest, ...[request, ...others].flatMap((one) => requestLines(one, language))].join('\n'),
  )
}

/** An option by its label or number, several of them between commas, or else the person's own words. */
export function readChoice({ id, options, multiple }: QuestionView, typed: string) {
  function labelOf(text: string): string | undefined {
    const word = text.trim()
    const named =
      options.find(({ label }) => label === word) ??
      options.find(({ label }) => label.toLowerCase() === word.toLowerCase())
    return (named ?? (/^\d+$/.test(word) ? options[Number(word) - 1] : undefined))?.label
  }
  const parts = multiple && labelOf(typed) === undefined ? typed.split(/[,，]/) : [typed]
  const selected = parts.flatMap((part) => labelOf(part) ?? [])
  return selected.length === parts.length ? { id, selected } : { id, selected: [], custom: typed }
}

async function send(context: CliContext, idStart: string | undefined, answerTo: (request: RequestView) => Answer) {
  const hub = await connectToHub(context)
  const request = pickRequest(await hub.read('requests.list', { all: true }), idStart, context.language)
  const ended = await hub.call(
    'requests.answer',
    { id: request.id, answer: answerTo(request), via: 'terminal' },
    request.computer,
  )
  printLines([ended.ending?.text ?? '', ...requestLines(ended, context.language)])
}

export const decide = (context: CliContext, kind: 'allow' | 'reject', idStart: string | undefined): Promise<void> =>
  send(context, idStart, () => ({ kind }))

/** Of several words the first always names the request, so that a stale id never becomes another request's answer. */
export function answer(context: CliContext, words: string[]): Promise<void> {
  const { language } = context
  const [idStart, texts] = words.length > 1 ? [words[0], words.slice(1)] : [undefined, words]
  return send(context, idStart, (request) => {
    const { id, kind, questions } = request
    if (kind === 'approval') throw new CliError(requestMessages[language].isApproval)
    if (texts.length !== questions.length || [id, shownId(request)].includes(texts[0]!)) {
      throw new CliError(requestCliMessages[language].answersNeeded(questions.length, commandFor(request)))
    }
    return { kind: 'answer', answers: questions.map((question, index) => readChoice(question, texts[index]!)) }
  })
}

export async function tell(context: CliContext, words: string[]): Promise<void> {
  const [t, cli] = [requestCliMessages[context.language], cliMessages[context.language]]
  const [text = '', part, ...rest] = words.toReversed()
  if (rest.length > 0) throw new CliError(t.quoteMessage)
  const hub = await connectToHub(context)
  const { sessions } = await hub.read('app.status', {})
  if (sessions.some((one) => [one.id, shownId(one)].includes(text))) throw new CliError(t.quoteMessage)
  const live = sessions.filter(({ status, subagent }) => status !== 'ended' && status !== 'lost' && !subagent)
  const named = (among: typeof sessions) => sessionsNamed(among, part ?? '')
  // The hub says why one that has ended, or a subagent, cannot be told.
  const fitting = part === undefined ? live : named(named(live).length > 0 ? live : sessions)
  const [session] = fitting
  if (!session) throw new CliError(part === undefined ? t.noSession : cli.noSuchSession(part))
  if (fitting.length > 1) throw new CliError([t.chooseSession, ...sessionChoices(fitting, context.language)].join('\n'))
  printLines([(await hub.call('agents.tell', { session: session.id, text, via: 'terminal' }, session.computer)).text])
}
