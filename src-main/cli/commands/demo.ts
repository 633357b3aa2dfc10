import { mkdtempSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { demoMessages } from '#shared/messages/demo'
import { signInMessages } from '#shared/messages/sign-in'
import { remove } from '#shared/node/paths'
import { startSimulation } from '../../demo'
import type { CliContext } from '../cli-context'
import { openInBrowser } from '../display'
import { runCore } from '../run-core'
import { printLines } from '../terminal'

export async function demo({ language }: CliContext, { port = 0, print }: { port?: number; print?: boolean }) {
  // Not in the temp folder: a sandboxed agent can write there, and could give the demo a command to run.
  const home = mkdtempSync(join(homedir(), '.belfry-demo-'))
  try {
    await runCore({ home, systemLanguage: language, port, demo: true }, async (core, ended) => {
      const stop = await startSimulation(core)
      // The demo's dashboard can add a real command check, so its code stays out of a log unless it is asked for.
      const opens = !print && process.stdout.isTTY
      const { url: address, pin } = print || opens ? core.signInLink(opens ? 'pin' : 'hold') : { url: `${core.url}/` }
      printLines([demoMessages[language].banner, `BELFRY_HOME=${home}`, `Dashboard: ${address}`])
      if (pin) printLines([signInMessages[language].pinLine(pin)])
      if (opens) openInBrowser(address)
      await ended
      stop()
    })
  } finally {
    await remove(home)
  }
}
