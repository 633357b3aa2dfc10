import { isRecord } from '#shared/records'
import { excerpt } from '#shared/redact'
import type { Subscribe } from '#shared/signal'
import type { Todo } from '#shared/wire/progress-events'
import { MAX_TODOS } from '#shared/wire/progress-limits'
import { attempt } from '../contain'
import type { HostContext, LogEntries } from '../host'
import { isShell } from '../observe/classify'
import { textsOf } from '../observe/describe-call'
import { countOf } from '../observe/sessions'
import type { TrackedSession } from '../observe/sessions'
import type { FinishedCall, Link } from '../services'
import { boundedReply, rememberSecrets } from './replies'

const TODO_CHARS = 200
const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['in_progress', 'active'],
  ['completed', 'done'],
])

interface Needs {
  host(): HostContext
  link: Pick<Link, 'report' | 'beforeFlush'> & { flushSoon(): void }
  onCall: Subscribe<FinishedCall>
}

/** What a session has said since the last batch. Only the latest of each is masked and sent. */
interface Unsent {
  todos?: { at: number; list: unknown[] }
  message?: { at: number; texts: string[] }
}

/** Tells the app of each session's to-dos, last words and compactions. */
export function trackProgress({ host, link, onCall }: Needs) {
  const unsent = new Map<TrackedSession, Unsent>()
  const secrets = rememberSecrets(process.env)

  function hold(session: TrackedSession, news: Unsent) {
    unsent.set(session, { ...unsent.get(session), ...news })
    link.flushSoon()
  }

  function sendTodos(session: string, { at, list }: NonNullable<Unsent['todos']>) {
    const known = secrets.known()
    const all = list.filter(isRecord).map(({ content, status }) => ({ content, status: TODO_STATUSES.get(status) }))
    const textOf = ({ content }: { content: unknown }) => excerpt(String(content ?? ''), TODO_CHARS, known)
    const active = all.find(({ status }) => status === 'active')
    const done = all.filter(({ status }) => status === 'done').length
    const items = all.slice(0, MAX_TODOS).map((todo) => ({ text: textOf(todo), status: todo.status ?? 'pending' }))
    link.report({ type: 'todos', at, session, done, total: all.length, current: active && textOf(active), items })
  }

  function send(session: TrackedSession) {
    const { todos, message } = unsent.get(session) ?? {}
    unsent.delete(session)
    if (todos) sendTodos(session.id, todos)
    const text = message && boundedReply(message.texts.join('\n'), secrets.known())
    if (text) link.report({ type: 'message', at: message.at, session: session.id, text })
  }

  onCall(({ call }) => isShell(call.tool) && secrets.noteCall(call))
  link.beforeFlush(() => unsent.forEach((_, session) => send(session)))

  /** DSH's own sizes are guesses from the text's length, so only their ratio is used. */
  function usedAfter({ host: session, contextUsed }: TrackedSession, entry: LogEntries['compaction/summary']) {
    if (contextUsed === undefined) return undefined
    const meter = () => host().get('tokenMeter')?.measure(session).surfaceTokens
    const whole = countOf(attempt('measuring the context', meter)) || contextUsed
    const kept = contextUsed * Math.max(0, 1 - countOf(entry.shadowedTokenCount) / Math.max(1, whole))
    return Math.min(contextUsed, Math.round(kept) + countOf(entry.usage?.outputTokens))
  }

  return {
    noteTodos(session: TrackedSession, { todos }: LogEntries['todo/write']) {
      if (Array.isArray(todos)) hold(session, { todos: { at: Date.now(), list: todos } })
    },
    noteMessage(session: TrackedSession, { message }: LogEntries['assistant/message']) {
      const content = Array.isArray(message?.content) ? message.content.filter((block) => block?.type === 'text') : []
      const texts = textsOf({ content }).filter((text) => /\S/.test(text))
      if (texts.length > 0) hold(session, { message: { at: Date.now(), texts } })
    },
    noteCompaction(session: TrackedSession, entry: LogEntries['compaction/summary']) {
      session.contextUsed = usedAfter(session, entry)
      link.report({ type: 'compaction', at: Date.now(), session: session.id, used: session.contextUsed })
    },
    /** How a turn ended is judged by its last words, so they go first. */
    sendNow: (session: TrackedSession) => void attempt('reading the last message', () => send(session)),
  }
}
