import type { Language } from '#shared/messages/define'
import { demoMessages } from '#shared/messages/demo'
import { MINUTE } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { RaisedRequest, Reply, RequestEnd } from '#shared/wire/requests'
import type { Asker } from '../hub/link/asker'
import type { Requests } from '../requests'

const FOLDER = '/demo/telemetry'

function demoRequests(start: number, language: Language): RaisedRequest[] {
  const { reason, question, options } = demoMessages[language].requests
  return [
    {
      id: 'a11e0001',
      session: 'release',
      kind: 'approval',
      tool: 'bash',
      text: 'git push --force origin release',
      reason,
      grants: 'danger-full-access',
      questions: [],
      since: start - 2 * MINUTE,
      folder: FOLDER,
    },
    {
      id: 'b0a70002',
      session: 'retention',
      kind: 'question',
      tool: 'ask_user_question',
      text: '',
      questions: [{ id: 'keep', text: question, options, multiple: false }],
      since: start - MINUTE,
      folder: FOLDER,
    },
  ]
}

function endOf({ questions }: RaisedRequest, reply: Reply): RequestEnd {
  if (reply.kind !== 'answer') return { outcome: reply.kind === 'allow' ? 'allowed' : 'rejected' }
  const [choice] = reply.choices
  return {
    outcome: 'answered',
    answer: choice?.custom?.slice(0, 200) ?? questions[0]?.options[choice?.selected[0] ?? 0]?.label,
  }
}

const subjectOf = ({ session, kind, tool, text, questions }: RaisedRequest) => ({
  session,
  kind,
  tool,
  summary: questions[0]?.text ?? text,
})

/** Stands in for the plugin of the two sessions that wait for the person. An answer ends that session's turn. */
export async function raiseDemoRequests(
  { take }: Pick<Requests, 'take'>,
  send: (events: PluginEvent[]) => Promise<unknown>,
  start: number,
  language: Language,
): Promise<void> {
  const open = new Map(demoRequests(start, language).map((request) => [request.id, request]))
  const asker: Asker = {
    instance: 'demo',
    async deliver(frame) {
      const request = frame.type === 'answer' && open.get(frame.request)
      if (!request) return 'gone'
      const { id, session, since } = request
      open.delete(id)
      const [at, end] = [Date.now(), { ...endOf(request, frame.reply), via: frame.via }]
      take({ asker, type: 'ended', id, end })
      await send([
        { type: 'answer', at, request: id, waitedMs: at - since, ...subjectOf(request), ...end },
        { type: 'wait-end', at, session, wait: id },
        { type: 'turn-end', at, session, turn: 1, reason: 'completed', durationMs: at - since },
      ])
      return 'taken'
    },
  }
  for (const request of open.values()) {
    const subject = { at: request.since, ...subjectOf(request) }
    // A call's number only has to differ from the others'.
    await send([
      { type: 'call-start', call: request.since, ...subject },
      { type: 'wait-start', wait: request.id, ...subject },
    ])
    take({ asker, type: 'raised', request })
  }
}
