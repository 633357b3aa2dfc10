import { existsSync } from 'node:fs'
import type { Report, Span } from '#shared/api/report'
import { messageOf } from '#shared/errors'
import { reportMessages } from '#shared/messages/report'
import { readTime, reportSpan } from '#shared/report/range'
import { reportAsLines } from '#shared/report/text'
import { findHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printJson, printLines } from '../terminal'

interface Options {
  since: string
  until?: string
  json?: boolean
}

function spanOf({ since, until }: Options, { language }: CliContext): Span {
  const now = Date.now()
  function read(option: string, text: string): number {
    const time = readTime(text, now)
    if (time === undefined) throw new CliError(reportMessages[language].errors.badTime(option, text))
    return time
  }
  const span = { from: read('--since', since), to: until === undefined ? now : read('--until', until) }
  try {
    return reportSpan(span, now, language)
  } catch (error) {
    throw new CliError(messageOf(error))
  }
}

async function reportWithoutApp({ paths, language }: CliContext, span: Span): Promise<Report> {
  const { errors } = reportMessages[language]
  if (!existsSync(paths.history)) throw new CliError(errors.noHistory(paths.history))
  const { NewerFileError, reportAlone } = await import('../../app/report-alone')
  try {
    return await reportAlone(paths, span, language)
  } catch (error) {
    const file = paths.history
    throw new CliError(error instanceof NewerFileError ? errors.newer(file) : errors.unreadable(file, messageOf(error)))
  }
}

export async function report(context: CliContext, options: Options): Promise<void> {
  const span = spanOf(options, context)
  const hub = await findHub(context)
  const asked = options.until === undefined ? { from: span.from } : span
  const found = hub ? await hub.call('report.get', asked) : await reportWithoutApp(context, span)
  if (options.json) printJson(found)
  else printLines(reportAsLines(found, context.language))
}
