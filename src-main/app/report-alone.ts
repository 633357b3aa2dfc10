import type { Report, Span } from '#shared/api/report'
import { settingsInForce } from '#shared/config/in-force'
import type { Language } from '#shared/messages/define'
import { reportMessages } from '#shared/messages/report'
import { configFile } from '#shared/node/config-file'
import type { HomePaths } from '#shared/node/paths'
import { readReportAlone } from '../history/read-alone'
import { buildReport } from '../report/build'
import { tellIncidents } from '../report/incidents'
import { readAlert } from './read-alert'

export { NewerFileError } from '../history/store/database'

/** The report from the history file, with no app running. */
export async function reportAlone(paths: HomePaths, span: Span, language: Language): Promise<Report> {
  const { prices, history } = settingsInForce(configFile(paths.config).read(language), language, process.env).settings
  const now = Date.now()
  const { happened, worked } = readReportAlone(paths.history, { ...span, prices }, now)
  const told = await tellIncidents(happened, span.from, readAlert, language)
  const cautions = [reportMessages[language].cautions.closed]
  return buildReport(worked, told, { ...span, now, language, keepDays: history.keepDays, cautions })
}
