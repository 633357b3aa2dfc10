import { setFlagsFromString } from 'node:v8'
import { app, dialog, utilityProcess } from 'electron'
import { messageOf } from '#shared/errors'
import { forkHelpersWith } from '../net/lookup/helper-process'
import { commandWords } from './command-launcher'

const flushed = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve))

/** The packaged app cannot be run as Node, so it is the `belfry` command too. */
async function runAsCommand(words: string[]) {
  app.disableHardwareAcceleration()
  app.dock?.hide()
  const [{ runCommand }] = await Promise.all([import('../cli/run'), app.whenReady()])
  await runCommand(words)
  await Promise.all([process.stdout, process.stderr].map(flushed))
  app.exit(Number(process.exitCode ?? 0))
}

// V8's top compiler takes 5 MB from its first use on, and loading the app would be one. The compiler below it stays, and keeps
// up with 22,000 calls a second. The dashboard's pages have processes of their own, and keep both.
setFlagsFromString('--no-turbofan')
forkHelpersWith((script, env) => utilityProcess.fork(script, [], { env, serviceName: 'Belfry name lookups' }))
const words = commandWords()
// The build makes an `import` a `require` in a microtask, so the tray app still begins before Electron is ready.
const started = words ? runAsCommand(words) : import('./tray-app').then(({ runTrayApp }) => runTrayApp())
// Electron would only print a warning, and stay with no icon.
started.catch((error: unknown) => {
  console.error(error)
  if (app.isPackaged && !words) dialog.showErrorBox('Belfry', messageOf(error))
  app.exit(1)
})
