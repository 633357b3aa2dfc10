/**
 * What Belfry costs when nothing is happening, beside an empty Electron tray app and a bare Node process.
 * Name parts to run only those: `rest listening`.
 */
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createBelfry } from '../e2e/support/belfry'
import { LOOPBACK_ONLY_FLAGS } from '../e2e/support/browser'
import { startDesktop } from '../e2e/support/desktop'
import { addElectron } from '../e2e/support/electron'
import { startProcess } from '../e2e/support/process'
import { withScratch } from '../e2e/support/scratch'
import type { Scratch } from '../e2e/support/scratch'
import { cliPath, root } from '../scripts/support/paths'
import { watchChildren } from './rest/children'
import { watchCpu } from './rest/cpu'
import { listenOnThreeChannels } from './rest/listening'
import { summarize } from './support/stats'
import { printResults } from './support/table'
import type { Result } from './support/table'
import { usageOf } from './support/usage'

/** V8 compacts each heap once after the start: when it finds it idle, or else after 100 s. */
const SETTLE_MS = 110_000
const EARLY_MS = 10_000
/** Two runs of the built-in check. */
const REST_MS = 60_000
const STARTS = 40

const EMPTY_TRAY_APP = `import { app, Menu, Tray } from 'electron'
app.whenReady().then(() => {
  globalThis.tray = new Tray(${JSON.stringify(join(root, 'resources', 'icons', 'tray-ok.png'))})
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]))
})`

const memory = (when: string, value: number, empty: number): Result => ({
  name: `Tray app: memory (PSS), ${when}`,
  unit: 'MB',
  value,
  baseline: { name: 'empty tray app', value: empty },
  target: { atMost: 1.2, of: 'ratio' },
})

/** All four rest at once, so each pair shares its program's pages evenly. */
async function atRest(scratch: Scratch, isListening = false): Promise<Result[]> {
  const trayHome = join(scratch.dir, 'tray')
  const listeners = isListening ? await listenOnThreeChannels(scratch, [trayHome, scratch.belfryHome]) : undefined
  await startDesktop(scratch)
  // The first GTK program on a new display loads OpenGL to note its visuals for all later ones, which here is 28 MB of
  // Mesa and LLVM. Either app, or both, could be that one.
  scratch.env.GDK_GL = 'disable'
  const { executable } = await addElectron(scratch)
  const flags = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...LOOPBACK_ONLY_FLAGS]
  const emptyApp = await scratch.write('empty.mjs', EMPTY_TRAY_APP)
  const running = [
    startProcess(scratch, executable, [...flags, root, '--hidden'], {
      env: { BELFRY_HOME: trayHome },
    }),
    startProcess(scratch, executable, [...flags, emptyApp]),
    await createBelfry(scratch).serve(),
    startProcess(scratch, process.execPath, ['-e', 'setInterval(() => {}, 1e6)']),
  ] as const
  await sleep(EARLY_MS)
  const early = [usageOf(running[0].pid).pssMb, usageOf(running[1].pid).pssMb] as const
  await sleep(SETTLE_MS - EARLY_MS)

  const children = watchChildren(running[0].pid)
  async function measure(index: 0 | 1 | 2 | 3) {
    const cpuPercent = watchCpu(running[index].pid)
    await sleep(REST_MS)
    return { cpuPercent: cpuPercent(), ...usageOf(running[index].pid) }
  }
  const [tray, empty, serve, node] = await Promise.all([measure(0), measure(1), measure(2), measure(3)])
  const { renderers, started } = children()
  listeners?.requireAllHeard()
  const results: Result[] = [
    memory('10 s after the start', ...early),
    memory('after three minutes', tray.pssMb, empty.pssMb),
    {
      name: 'Tray app: CPU above the empty app',
      unit: '% of a core',
      value: tray.cpuPercent - empty.cpuPercent,
      target: { atMost: 0.2 },
    },
    { name: 'Tray app: renderers alive', value: renderers, target: { atMost: 0 } },
    { name: 'Tray app: child processes started', value: started, target: { atMost: 0 } },
    {
      name: 'belfry serve: memory (RSS)',
      unit: 'MB',
      value: serve.rssMb,
      baseline: { name: 'bare Node', value: node.rssMb },
      target: { atMost: 2, of: 'ratio' },
    },
    { name: 'belfry serve: CPU', unit: '% of a core', value: serve.cpuPercent },
  ]
  return results.map((result) =>
    isListening ? { ...result, name: `${result.name}, listening on 3 channels` } : result,
  )
}

async function startUp(scratch: Scratch): Promise<Result[]> {
  await createBelfry(scratch).serve()
  const commands = [[await scratch.write('empty.js', '')], [cliPath, 'status'], [cliPath, 'status', '--json']]
  const times = commands.map((): number[] => [])
  for (let round = 0; round < STARTS; round++) {
    for (const [index, args] of commands.entries()) {
      const startedAt = performance.now()
      const { status } = spawnSync(process.execPath, args, { env: scratch.env })
      if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}`)
      times[index]?.push(performance.now() - startedAt)
    }
  }
  const [bare = NaN, ...ours] = times.map((samples) => summarize(samples).p50)
  return ours.map((value, index) => ({
    name: `belfry ${commands[index + 1]?.slice(1).join(' ')}: start to exit, median`,
    unit: 'ms',
    value,
    baseline: { name: 'bare Node', value: bare },
    target: { atMost: 2.5, of: 'ratio' },
  }))
}

const PARTS = { alone: atRest, listening: (scratch: Scratch) => atRest(scratch, true), start: startUp }
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)
const results: Result[] = []
for (const name of wanted) {
  if (!Object.hasOwn(PARTS, name))
    throw new Error(`There is no part ${name}. There are: ${Object.keys(PARTS).join(', ')}`)
  results.push(...(await withScratch(PARTS[name as keyof typeof PARTS])))
}
printResults(results)
