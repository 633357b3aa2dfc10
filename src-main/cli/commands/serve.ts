import { cliMessages } from '#shared/messages/cli'
import { readHubFile } from '#shared/node/hub-file'
import { systemLanguage } from '#shared/node/system-language'
import { HubRunningError } from '../../hub/lock'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { leaveStartingFolder } from '../leave-folder'
import { runCore } from '../run-core'
import { printError, printLines } from '../terminal'

export async function serve({ paths, language }: CliContext, { port }: { port?: number }): Promise<void> {
  const t = cliMessages[language]
  leaveStartingFolder()
  await runCore({ home: paths.home, systemLanguage: systemLanguage(), port }, (core, ended) => {
    const wanted = port ?? core.context.settings.current.port
    if (wanted !== 0 && !core.url.endsWith(`:${wanted}`)) printError(t.portTaken(wanted))
    for (const problem of core.summary().problems) printError(problem)
    // A code is as good as the dashboard token, so it must not end up in a log that the agent can read.
    printLines(
      process.stdout.isTTY ? [`Dashboard: ${core.signInLink('hold').url}`] : [`Dashboard: ${core.url}/`, t.signInHint],
    )
    return ended
  }).catch((error: unknown) => {
    if (!(error instanceof HubRunningError)) throw error
    throw new CliError(`${t.alreadyRunning(paths.home, readHubFile(paths.hub)?.url ?? '…')} ${t.signInHint}`)
  })
}
