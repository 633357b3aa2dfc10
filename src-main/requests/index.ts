import type { Handlers } from '#shared/api/method'
import type { Answer, requestsApi, RequestView } from '#shared/api/requests'
import { requestMessages } from '#shared/messages/requests'
import { describeEnding } from '#shared/request-words'
import { createSignal } from '#shared/signal'
import type { Via } from '#shared/wire/requests'
import type { Activity } from '../activity'
import type { LinkServer } from '../hub/link'
import type { RequestNews } from '../hub/link/asker'
import type { CoreContext } from '../kernel/context'
import { rememberAnswers } from './answers'
import { explainReceipt } from './receipt'
import { replyTo } from './reply'
import { RequestTable } from './table'
import type { Held } from './table'
import { createTell } from './tell'
import { barOf, viewOf } from './view'

interface Sources {
  activity: Pick<Activity, 'session' | 'onEvents'>
  link: Pick<LinkServer, 'onRequestNews' | 'askerOf'>
}

export type Requests = ReturnType<typeof startRequests>

/** What agents wait for a person to decide. The plugin picks the first answer; this decides which may be sent. */
export function startRequests(context: CoreContext, { activity, link }: Sources) {
  const { settings, clock, paths, log } = context
  const table = new RequestTable()
  const answers = rememberAnswers()
  const changes = createSignal<RequestView>()

  const barNow = ({ request }: Held) => barOf(request, activity.session(request.session), paths.home)
  const view = (held: Held, language = settings.language) =>
    viewOf(held, {
      title: activity.session(held.request.session)?.title ?? null,
      bar: barNow(held),
      language,
    })
  // A request can overtake the event that announces its session.
  const shown = () => table.all(clock.now()).filter(({ request }) => activity.session(request.session))
  const list = (language = settings.language) => shown().map((held) => view(held, language))

  function announce(changed: Held[]) {
    for (const held of changed) if (activity.session(held.request.session)) changes.emit(view(held))
    if (changed.length > 0) context.changed('requests')
  }

  function take(news: RequestNews) {
    const changed = table.apply(news, clock.now())
    for (const { request, end } of changed) {
      const state = end ? [end.outcome, end.via].filter(Boolean).join(' via ') : 'open'
      log.write('requests', `The ${request.kind} ${request.id} of session ${request.session}: ${state}`)
    }
    announce(changed)
  }

  async function answer(
    { id, answer: given, via }: { id: string; answer: Answer; via: Via },
    language = settings.language,
  ): Promise<RequestView> {
    const t = requestMessages[language]
    const held = table.get(id)
    if (!held) throw new Error(t.noSuchRequest)
    const receipt = held.end
      ? 'gone'
      : await held.asker.deliver({
          type: 'answer',
          request: id,
          reply: replyTo(held.request, given, barNow(held), language),
          via,
        })
    if (receipt === 'taken') return view(held, language)
    log.write('requests', `An answer from ${via} to request ${id} was not taken: ${receipt}`)
    throw new Error(
      receipt === 'gone' && held.end ? t.over(describeEnding(held.end, language)) : explainReceipt(receipt, language),
    )
  }

  /** The id of the oldest that a session waits for. */
  const openIn = (session: string) =>
    shown().find(({ request, end }) => !end && request.session === session)?.request.id
  const tell = createTell(context, { session: activity.session, askerOf: link.askerOf, openIn })
  const subscriptions = [
    link.onRequestNews(take),
    activity.onEvents(answers.note),
    // A session's title is shown with its requests, and its sandbox mode decides whether they can be allowed.
    activity.onEvents((events) => {
      const sessions = events.flatMap((event) => (event.type === 'session' ? event.session : []))
      if (sessions.length > 0)
        announce(shown().filter(({ request, end }) => !end && sessions.includes(request.session)))
    }),
    settings.onChange(() => context.changed('requests')),
  ]

  return {
    list,
    open: () => list().filter(({ ending }) => !ending),
    /** A request has opened or ended, or its session has changed. The same request can come many times. */
    onChange: changes.on,
    openIn,
    answerTo: answers.answerTo,
    answer,
    tell,
    /** For a source of requests other than the link: the demo. */
    take,
    handlers: {
      'requests.list': (_params, { language }) => list(language),
      'requests.answer': (params, { language }) => answer(params, language),
      'agents.tell': (params, { language }) => tell(params, language),
    } satisfies Handlers<typeof requestsApi>,
    close: () => subscriptions.forEach((stop) => stop()),
  }
}
