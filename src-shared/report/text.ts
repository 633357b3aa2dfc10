/** The report as text: one outline, written out as Markdown or for a terminal. */
import type { Report, ReportSession } from '../api/report'
import type { Language } from '../messages/define'
import { progressMessages } from '../messages/progress'
import { reportMessages } from '../messages/report'
import { printable } from '../printable'
import { endingCause } from '../progress-text'
import { foldIncidents, latestIncidents } from './fold'
import { joined, reportWords, roughly, standingOf } from './words'
import type { ReportWords } from './words'

const SHOWN = { needs: 20, sessionsInFull: 20, incidents: 100, actions: 12, files: 10, commits: 10, todos: 5 }

type Style = 'title' | 'heading' | 'name' | 'text' | 'quote' | 'item' | 'subitem'
type Line = [Style, text: string]

const lines = (style: Style, ...texts: unknown[]): Line[] =>
  texts.flatMap((text): Line[] => (text && typeof text === 'string' ? [[style, text]] : []))

function sessionLines(session: ReportSession, words: ReportWords, language: Language): Line[] {
  const [m, p] = [reportMessages[language], progressMessages[language]]
  const { todos, files, commits, changes, lastMessage, endingFacts } = session
  const listed = (texts: string[], most: number, all = texts.length) => {
    const rest = all - Math.min(most, texts.length)
    return lines('subitem', ...texts.slice(0, most), texts.length > 0 && rest > 0 && m.more(rest))
  }
  const fileLines = files.map(({ path, status, added, removed }) =>
    joined([p.labelled(p.fileStatus[status], path), added === null ? p.notCounted : `+${added} −${removed}`]),
  )
  const commitLines = commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${subject}`)
  const left = todos?.left.map(({ text }) => p.labelled(m.notDone, text)) ?? []
  const [, standing] = standingOf(session, language)
  return [
    ['name', words.name(session)],
    ...lines(
      'text',
      joined([standing, endingFacts && words.time(endingFacts.at), words.place(session), words.cost(session.cost)]),
    ),
    ...lines('quote', ...(lastMessage?.split(/\r\n?|\n/).map((line) => line.trimEnd()) ?? [])),
    ...lines('item', endingCause(endingFacts, language), words.waits(session), words.todos(session)),
    ...listed(left, SHOWN.todos, todos ? todos.total - todos.done : 0),
    ...lines('item', words.changes(session)),
    ...listed(fileLines, SHOWN.files, changes?.files),
    ...listed(commitLines, SHOWN.commits, changes?.commits),
    ...lines('item', words.changeNotes(session)),
  ]
}

/** A session in one line, with none of the model's words. */
export const sessionInBrief = (session: ReportSession, words: ReportWords, language: Language): string =>
  joined([
    progressMessages[language].labelled(words.name(session), standingOf(session, language)[1]),
    words.todos(session),
    words.changes(session),
    words.waits(session),
    words.cost(session.cost),
  ])

function incidentLines({ incidents, leftOut }: Report, words: ReportWords, language: Language): Line[] {
  const m = reportMessages[language]
  const shown = latestIncidents(foldIncidents(incidents), SHOWN.incidents)
  const rest = leftOut.incidents + incidents.length - shown.reduce((sum, { times }) => sum + times, 0)
  const told = shown.flatMap((incident) => {
    const { raisedAt, title, detail, actions, untold } = incident
    const steps = actions
      .slice(0, SHOWN.actions)
      .map((action) => joined([`${words.time(action.at, raisedAt)} ${words.action(action)}`, action.detail]))
    const more = actions.length > steps.length && m.more(actions.length - steps.length)
    return [
      ...lines('item', joined([`${words.time(raisedAt)} ${title}`, detail, words.course(incident)])),
      ...lines('subitem', ...steps, more, untold && m.actions.untold),
    ]
  })
  return [...lines('heading', shown.length && m.incidents), ...lines('text', rest && m.leftOutIncidents(rest)), ...told]
}

function outline(report: Report, language: Language): Line[] {
  const m = reportMessages[language]
  const words = reportWords(report, language)
  const { verdict, needs, gaps, cautions, sessions, leftOut } = report
  const needLines = needs
    .slice(0, SHOWN.needs)
    .map(({ text, detail, since }) => joined([text, detail, m.since(words.time(since))]))
  const briefs = sessions.slice(SHOWN.sessionsInFull).map((session) => sessionInBrief(session, words, language))
  return [
    ['title', m.heading(words.range)],
    ...lines('text', verdict.text, ...cautions),
    ...lines('heading', needs.length && m.needs),
    ...lines('item', ...needLines, needs.length > SHOWN.needs && m.more(needs.length - SHOWN.needs)),
    ...lines('heading', gaps.length && m.gapsTitle(roughly(report.unwatchedMs, language))),
    ...lines('text', gaps.length && m.gapsHelp),
    ...lines('item', ...gaps.map(words.gap), leftOut.gaps && m.more(leftOut.gaps)),
    ...lines('heading', sessions.length && joined([m.sessions, words.total(report.cost)])),
    ...sessions.slice(0, SHOWN.sessionsInFull).flatMap((session) => sessionLines(session, words, language)),
    ...lines('name', briefs.length && m.more(briefs.length + leftOut.sessions)),
    ...lines('item', ...briefs),
    ...lines('text', leftOut.sessions && m.leftOutSessions(leftOut.sessions)),
    ...incidentLines(report, words, language),
  ]
}

/** One line in which nothing is a mark, a tag, a link or a mention. */
export const escapeMarkdown = (text: string): string =>
  printable(text.replace(/\s+/g, ' ').trim())
    .replace(/[\\`*_[\]<>#|~&$]|:(?=\/\/)|(?<=www)\.|^[-+=:]|(?<=^\d+)[.)]/gi, '\\$&')
    // Addresses and mentions are looked for after the escapes are read, so a word joiner has to break them.
    .replace(/@(?=\w)/g, '@\u2060')

const MARKS: Record<Style, string> = {
  title: '# ',
  heading: '## ',
  name: '### ',
  text: '',
  quote: '> ',
  item: '- ',
  subitem: '  - ',
}

export function reportAsMarkdown(report: Report, language: Language): string {
  const isListed = (line?: Line) => line?.[0] === 'item' || line?.[0] === 'subitem'
  const written = outline(report, language).map((line, index, all) => {
    const [[style, text], next] = [line, all[index + 1]]
    // Two spaces keep the model's lines apart.
    const end =
      style === 'quote' && next?.[0] === style ? '  ' : !next || (isListed(line) && isListed(next)) ? '' : '\n'
    return `${MARKS[style]}${escapeMarkdown(text)}${end}\n`
  })
  return written.join('')
}

/** The caller makes each line printable. */
export function reportAsLines(report: Report, language: Language): string[] {
  let margin = ''
  return outline(report, language).flatMap(([style, text], index, all) => {
    if (style === 'heading' || style === 'name') {
      margin = style === 'name' ? '    ' : '  '
      const gap = all[index - 1]?.[0] === 'heading' ? [] : ['']
      return [...gap, margin.slice(2) + text]
    }
    return margin + (style === 'quote' ? '> ' : style === 'subitem' ? '  ' : '') + text.replace(/[\t\r\n]+/g, '  ')
  })
}
