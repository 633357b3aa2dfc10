import { app, utilityProcess } from 'electron'
import { runCommand } from '../cli/run'
import { forkHelpersWith } from '../net/lookup/helper-process'
import { commandWords } from './command-launcher'
import { runTrayApp } from './tray-app'

const flushed = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve))

/** The packaged app cannot be run as Node, so it is the `belfry` command too. */
async function runAsCommand(words: string[]) {
  app.disableHardwareAcceleration()
  app.dock?.hide()
  await app.whenReady()
  await runCommand(words)
  await Promise.all([process.stdout, process.stderr].map(flushed))
  app.exit(Number(process.exitCode ?? 0))
}

forkHelpersWith((script, env) => utilityProcess.fork(script, [], { env, serviceName: 'Belfry name lookups' }))
const words = commandWords()
if (words) void runAsCommand(words)
else runTrayApp()
