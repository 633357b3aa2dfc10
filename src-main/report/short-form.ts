import type { Report } from '#shared/api/report'
import type { Language } from '#shared/messages/define'
import { progressMessages } from '#shared/messages/progress'
import { reportMessages } from '#shared/messages/report'
import { gistOf } from '#shared/progress-text'
import { foldIncidents } from '#shared/report/fold'
import { sessionInBrief } from '#shared/report/text'
import { joined, reportWords } from '#shared/report/words'

const SHOWN = 5
const REPLY_CHARS = 200

/** The lines under the verdict, for a phone or a toast. The model's words are in them only with `withReplies`. */
export function shortForm(report: Report, language: Language, withReplies: boolean): string[] {
  const [m, p] = [reportMessages[language], progressMessages[language]]
  const words = reportWords(report, language)
  const { needs, sessions, incidents, cautions, leftOut } = report
  const section = <Item>(heading: string, items: Item[], more: number, write: (item: Item) => string[]) => {
    const rest = Math.max(0, items.length - SHOWN) + more
    const lines = [...items.slice(0, SHOWN).flatMap(write), ...(rest ? [`· ${m.more(rest)}`] : [])]
    return lines.length > 0 ? [heading, ...lines] : []
  }
  const over = foldIncidents(incidents).filter(({ resolvedAt }) => resolvedAt !== null)
  return [
    ...cautions,
    ...section(m.needs, needs, 0, ({ text }) => [`· ${text}`]),
    ...section(joined([m.sessions, words.total(report.cost)]), sessions, leftOut.sessions, (session) => [
      `· ${sessionInBrief(session, words, language)}`,
      ...(withReplies && session.lastMessage ? [`  ${p.quoted(gistOf(session.lastMessage, REPLY_CHARS))}`] : []),
    ]),
    ...section(m.incidents, over, leftOut.incidents, (incident) => [
      `· ${joined([`${words.time(incident.raisedAt)} ${incident.title}`, words.course(incident)])}`,
    ]),
  ]
}
