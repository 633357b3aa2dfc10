// What the plugin costs DSH. `npm run bench -- plugin [steps|cost|floor|rules|start|waits|heap] [COUNT]` runs one part.
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createBelfry } from '../e2e/support/belfry'
import { createDsh } from '../e2e/support/dsh'
import { runProcess } from '../e2e/support/process'
import { withScratch } from '../e2e/support/scratch'
import { waitFor } from '../e2e/support/wait'
import { pluginDir, root } from '../scripts/support/paths'
import { measureStepFloor, measureSteps } from './plugin/steps'
import { measureWaits } from './plugin/waits'
import { summarize } from './support/stats'
import { printResults, type Result } from './support/table'

const STARTS = 5
const LARGE = {
  asciiArguments: '100 KB of ASCII arguments',
  asciiResult: '100 KB of ASCII result',
  chineseArguments: '100 KB of Chinese arguments',
  chineseResult: '100 KB of Chinese result',
}

const pluginFile = join(pluginDir, 'index.js')
const [only, size] = process.argv.slice(2)

await withScratch(async (scratch) => {
  const belfry = createBelfry(scratch)
  const dsh = await createDsh(scratch)
  await belfry.serve()
  let observed = 0

  async function measure(mode: string, calls = 0, plugin = pluginFile) {
    const driver = join(root, 'bench', 'plugin', 'pipeline.ts')
    const spool = join(belfry.home, 'spool')
    // V8 would drop the bytecode of DSH's start part-way, and those 4 MB could hide a leak.
    const flags = mode === 'heap' ? ['--expose-gc', '--no-flush-bytecode'] : []
    const args = [...flags, driver, dsh.install.script, plugin, spool, mode, size ?? String(calls)]
    const measured = JSON.parse(await runProcess(scratch, dsh.install.node, args, { cwd: scratch.workspace }))
    if (plugin === pluginFile) observed += measured.observed
    return measured
  }

  const parts: Record<string, () => Promise<Result[]>> = {
    steps: () => measureSteps(size ? Number(size) : undefined),
    async cost() {
      const cost = await measure('cost', 2500)
      const baseline = { name: 'bare small call', value: cost.small.bare }
      const row = (name: string, value: number, atMost?: number): Result => ({
        name: `Added CPU, ${name}`,
        unit: 'µs',
        value,
        baseline,
        target: atMost ? { atMost, of: 'ratio' } : undefined,
      })
      const large = Object.entries(LARGE).map(([key, name]) =>
        row(name, cost[key].added, key.startsWith('ascii') ? 0.9 : undefined),
      )
      return [row('small call', cost.small.added, 0.19), ...large]
    },
    async floor() {
      const { small } = await measure('small', 2500, join(root, 'bench', 'plugin', 'empty-hooks.ts'))
      const baseline = { name: 'bare small call', value: small.bare }
      const call = { name: 'Added CPU, small call with empty hooks', unit: 'µs', value: small.added, baseline }
      return [call, ...(await measureStepFloor())]
    },
    async rules() {
      const config = join(belfry.home, 'config.json')
      await writeFile(config, await readFile(join(root, 'resources', 'examples', 'config.json')))
      const { small } = await measure('small', 2500)
      await writeFile(config, '{}')
      const baseline = { name: 'bare small call', value: small.bare }
      return [{ name: 'Added CPU, small call with the example rules', unit: 'µs', value: small.added, baseline }]
    },
    async start() {
      const probe = {
        id: 'load-probe',
        name: pathToFileURL(join(root, 'bench', 'plugin', 'load-probe.ts')).href,
        config: { pluginUrl: pathToFileURL(pluginFile).href },
      }
      const runs: Record<string, number>[] = []
      for (let run = 0; run < STARTS; run++) {
        const { stdout } = await dsh.run([{ text: 'done' }], { plugin: false, patch: [{ insert: [probe] }] })
        runs.push(JSON.parse(stdout.split('\n')[0]!))
      }
      const median = (key: string) => summarize(runs.map((run) => run[key]!)).p50
      const baseline = { name: 'DSH to its first step', value: median('bootMs') }
      return [
        { name: 'CPU to load and apply', unit: 'ms', value: median('loadMs'), baseline, target: { atMost: 30 } },
        { name: 'CPU to connect, in the background', unit: 'ms', value: median('connectMs'), baseline },
      ]
    },
    waits: measureWaits,
    async heap() {
      const { early, late, observed: calls } = await measure('heap', 1_000_000)
      const name = `Heap after ${calls.toLocaleString('en')} calls and 5,000 sessions, hooks only`
      const baseline = { name: 'after a tenth', value: early }
      return [{ name, unit: 'MB', value: late, baseline, target: { atMost: 1.1, of: 'ratio' } }]
    },
  }

  const results: Result[] = []
  for (const [name, run] of Object.entries(parts)) if (!only || only === name) results.push(...(await run()))

  const stored = async () => (await belfry.status()).activity.calls
  await waitFor(`the app to store ${observed} calls`, async () => (await stored()) >= observed)
  if (observed > 0)
    results.push({ name: 'Calls stored', value: await stored(), baseline: { name: 'made', value: observed } })
  printResults(results)
})
