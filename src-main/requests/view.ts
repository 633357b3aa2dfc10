import type { SessionView } from '#shared/api/activity'
import type { RequestView } from '#shared/api/requests'
import type { Language } from '#shared/messages/define'
import { requestMessages } from '#shared/messages/requests'
import { describeEnding } from '#shared/request-words'
import type { RaisedQuestion, RaisedRequest } from '#shared/wire/requests'
import { mayPassForUser } from '#shared/node/exposure'
import type { Held } from './table'

export type Bar = NonNullable<RaisedRequest['bar']>

/** What bars an Allow, now. A plain question grants nothing, so nothing bars its answer. */
export function barOf(request: RaisedRequest, session: SessionView | undefined, home: string): Bar | undefined {
  if (request.kind === 'question' && request.questions.every(({ approves }) => approves === undefined)) return undefined
  return !session || mayPassForUser([session.cwd], session.sandboxMode, home) ? 'exposed' : request.bar
}

const questionView = ({ id, text, options, multiple, approves }: RaisedQuestion, barred: boolean) => ({
  id,
  text,
  options: options.filter((_, index) => !barred || index !== approves),
  multiple,
})

export function viewOf(
  { request, end }: Held,
  { title, bar, language }: { title: string | null; bar: Bar | undefined; language: Language },
): RequestView {
  const { id, session, kind, tool, folder, since, webPort } = request
  const questions = request.questions.map((question) => questionView(question, bar !== undefined))
  const labels = questions.length === 1 ? questions[0]!.options.map(({ label }) => label) : []
  return {
    id,
    session,
    sessionTitle: title,
    kind,
    tool,
    text: kind === 'approval' ? request.text : questions.map(({ text }) => text).join('\n'),
    folder,
    reason: request.reason ?? null,
    grants: request.grants ?? null,
    options: kind === 'question' ? labels : bar ? ['reject'] : ['allow', 'reject'],
    questions,
    since,
    expiresAt: request.expiresAt ?? null,
    cannotAllow: bar ? requestMessages[language].cannotAllow[bar] : null,
    link: webPort ? `http://127.0.0.1:${webPort}/` : null,
    ending: end
      ? { outcome: end.outcome, via: end.via ?? null, at: end.at, text: describeEnding(end, language) }
      : null,
  }
}
