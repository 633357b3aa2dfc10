import { hostname } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { Handlers } from '#shared/api/method'
import type { Report, reportApi } from '#shared/api/report'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import { reportMessages } from '#shared/messages/report'
import { reportSpan } from '#shared/report/range'
import { hasNews, reportWords } from '#shared/report/words'
import { reword } from '#shared/wording/reword'
import type { Channels } from '../channels'
import type { History } from '../history'
import type { CoreContext } from '../kernel/context'
import { buildReport } from './build'
import { startDaily } from './daily'
import type { SendReport } from './daily'
import { tellIncidents } from './incidents'
import type { ReadAlert } from './incidents'
import { shortForm } from './short-form'

/** How long a quit waits for a report on its way, which would otherwise be sent again. */
const CLOSING_MS = 1500

interface Sources {
  history: Pick<History, 'storage' | 'problems'>
  channels: Pick<Channels, 'send'>
  readAlert: ReadAlert
}

/** What happened in a range of time: for whoever asks, for the person's return, and once a day for the channels. */
export function startReports(context: CoreContext, { history, channels, readAlert }: Sources) {
  const { settings, clock } = context

  async function read(asked: Parameters<typeof reportSpan>[0], language: Language): Promise<Report> {
    const now = clock.now()
    const span = reportSpan(asked, now, language)
    const { prices, history: limits } = settings.current
    // Nothing is stored between two questions that are asked together. The first is worded while the second is read.
    const [told, worked] = await Promise.all([
      history.storage
        .ask('reportIncidents', span)
        .then((facts) => tellIncidents(facts, span.from, readAlert, language)),
      history.storage.ask('reportSessions', { ...span, prices }),
    ])
    const cautions = history.problems().map((problem) => reword(problem, language))
    return buildReport(worked, told, { ...span, now, language, keepDays: limits.keepDays, cautions })
  }

  const send: SendReport = async (channel, from) => {
    const { language } = settings
    const m = reportMessages[language]
    const report = await read({ from }, language)
    if (!hasNews(report)) return null
    const computer = hostname()
    const title = m.daily(report.verdict.text)
    const lines = [
      reportWords(report, language).range,
      ...shortForm(report, language, channel.includeReplies === true),
      m.whole,
      alertMessages[language].computer(computer),
    ]
    const severity = report.needs.length > 0 ? 'warning' : 'info'
    const alert = { id: `report-${from}`, kind: 'report', severity, title, lines, raisedAt: report.to, computer }
    return channels.send(channel, { event: 'report', severity, title, lines, alert })
  }
  const daily = startDaily(context, send)

  return {
    handlers: { 'report.get': (asked, { language }) => read(asked, language) } satisfies Handlers<typeof reportApi>,
    /** The toast for a person who has come back. */
    async sumUp(from: number) {
      const { language } = settings
      const report = await read({ from }, language)
      return { title: reportMessages[language].away(report.verdict.text), lines: shortForm(report, language, false) }
    },
    problems: daily.problems,
    close: () => Promise.race([daily.close(), delay(CLOSING_MS, undefined, { ref: false })]),
  }
}
