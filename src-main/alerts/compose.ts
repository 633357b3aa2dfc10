import { formatElapsed } from '#shared/format'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import { progressMessages } from '#shared/messages/progress'
import { gistOf } from '#shared/progress-text'
import type { ChannelMessage } from '../channels'
import { describe, listed } from './describe'
import type { Notice } from './pipeline/route'

const MOST_DETAILED = 10
const DIGEST_LINES = 3
const REPLY_CHARS = 500

const clockTime = (at: number, language: Language) =>
  new Date(at).toLocaleTimeString(language, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })

/** Gives a session's last message. It is passed only for a reader that may have the model's words. */
export type Replies = (session: string) => string | null | undefined

function single({ alert, event, told }: Notice, language: Language, here: string, replies?: Replies): ChannelMessage {
  const t = alertMessages[language]
  const computer = alert.guest?.computer ?? here
  const { place, ...view } = describe(alert, language, computer, told)
  const where = place ? [t.session(place.session), t.project(place.project), t.computer(computer)] : []
  const reply = view.kind === 'finished' && event !== 'resolved' && view.session && replies?.(view.session)
  const said = reply ? [progressMessages[language].quoted(gistOf(reply, REPLY_CHARS))] : []
  const details = [...said, ...view.lines, ...where]
  const about = [{ id: view.id, kind: view.kind, session: view.session, isOpen: event !== 'resolved' }]
  const message = { event, severity: view.severity, about, alert: { ...view, lines: details, computer } }
  if (event === 'resolved' && alert.resolved) {
    const lasted = t.lasted(
      formatElapsed(alert.resolved.at - view.raisedAt, language),
      clockTime(view.raisedAt, language),
    )
    const lines = [lasted, ...(view.lines.length ? [t.was] : []), ...details]
    return {
      ...message,
      title: t.endings[alert.resolved.ending](view.title),
      lines,
      recovered: alert.resolved.ending === 'recovered',
    }
  }
  const related = view.related.map(({ at, text }) => `${clockTime(at, language)} ${text}`)
  const lines = related.length ? [...details, t.before, ...related] : details
  return { ...message, title: event === 'reminder' ? t.reminder(view.title) : view.title, lines }
}

/** One message for one notice or, as a digest, for several. */
export function compose(notices: Notice[], language: Language, computer: string, replies?: Replies): ChannelMessage {
  const messages = notices.map((notice) => single(notice, language, computer, replies))
  const open = messages.filter(({ event }) => event !== 'resolved')
  const resolved = messages.filter(({ event }) => event === 'resolved')
  const first = (open[0] ?? resolved[0]) as ChannelMessage
  if (messages.length === 1) return first
  // A title alone may not name every check, nor the call that waits.
  const details = (lines: string[]) => (messages.length > MOST_DETAILED ? [] : lines.slice(0, DIGEST_LINES))
  const lines = [...open, ...resolved].flatMap((message) => [
    message.title,
    ...details(message.lines.slice(message.event === 'resolved' ? 2 : 0)).map((line) => `· ${line}`),
  ])
  return {
    ...first,
    about: messages.flatMap(({ about = [] }) => about),
    severity: open.find(({ severity }) => severity === 'critical')?.severity ?? first.severity,
    recovered: messages.every(({ recovered }) => recovered),
    title: alertMessages[language].digest(open.length, resolved.length),
    lines: listed(lines, language),
  }
}

/** A message on a phone must say which computer it is from. */
export function signed(message: ChannelMessage, language: Language, computer: string): ChannelMessage {
  const line = alertMessages[language].computer(computer)
  return message.lines.includes(line) ? message : { ...message, lines: [...message.lines, line] }
}

export function testMessage(language: Language, computer: string, now: number): ChannelMessage {
  const { testTitle: title, testLine } = alertMessages[language]
  const lines = [testLine]
  const alert = { id: 'test', kind: 'channel', severity: 'info', title, lines, raisedAt: now, computer }
  return { event: 'test', severity: 'info', title, lines, alert }
}
