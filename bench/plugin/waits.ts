import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { createBelfry } from '../../e2e/support/belfry'
import { createDsh } from '../../e2e/support/dsh'
import type { DshOptions } from '../../e2e/support/dsh'
import type { Step } from '../../e2e/support/model'
import { runProcess } from '../../e2e/support/process'
import { withScratch } from '../../e2e/support/scratch'
import { bash } from '../../e2e/support/scripts'
import { waitFor } from '../../e2e/support/wait'
import { createRepository } from '../support/repository'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'

const RUNS = 3
const STEP_PROBE = { id: 'step-probe', name: new URL('step-probe.ts', import.meta.url).href }

/**
 * How long a headless DSH waits for the plugin: before its first step, and from the model's last reply to its end. Each is
 * the slowest run, less the median without the plugin.
 */
export const measureWaits = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const belfry = createBelfry(scratch)
    const dsh = await createDsh(scratch)

    async function timeRun(steps: Step[] = [], options?: DshOptions) {
      let repliedAt = 0
      const lastReply = () => void (repliedAt = performance.now())
      const script = [...steps, bash('echo hi >> notes'), lastReply]
      const { code, stdout, stderr } = await dsh.run(script, { ...options, patch: [{ insert: [STEP_PROBE] }] })
      if (code !== 0) throw new Error(`DSH ended with ${code}:\n${stderr}`)
      return { stepMs: Number.parseFloat(stdout), exitMs: performance.now() - repliedAt }
    }

    async function timeRunAfter(signal: NodeJS.Signals) {
      const server = await belfry.serve()
      const connected = () => waitFor('the plugin', async () => (await belfry.api('agents.connections', {}, 'link'))[0])
      const times = await timeRun([connected, () => void server.child.kill(signal)])
      await server.stop('SIGKILL')
      return times
    }

    async function repeat(run: () => ReturnType<typeof timeRun>) {
      const runs = []
      while (runs.length < RUNS) runs.push(await run())
      return { step: summarize(runs.map(({ stepMs }) => stepMs)), exit: summarize(runs.map(({ exitMs }) => exitMs)) }
    }

    const bare = await repeat(() => timeRun([], { plugin: false }))
    const results: Result[] = []
    async function measure(state: string, run: () => ReturnType<typeof timeRun>, withStep = false) {
      const times = await repeat(run)
      const row = (what: string, wait: keyof typeof times, atMost: number): Result => ({
        name: `${what} delayed, ${state}`,
        unit: 'ms',
        value: times[wait].max - bare[wait].p50,
        baseline: { name: 'without the plugin', value: bare[wait].p50 },
        target: { atMost },
      })
      results.push(row('Exit', 'exit', 500), ...(withStep ? [row('First step', 'step', 150)] : []))
    }

    await measure('app absent', timeRun, true)
    await measure('app killed', () => timeRunAfter('SIGKILL'))
    await measure('app frozen', () => timeRunAfter('SIGSTOP'))
    await createRepository(scratch, scratch.workspace, 200)
    await measure('in a repository', timeRun, true)
    // Git waits for ever on an index that is a FIFO.
    await runProcess(scratch, 'sh', ['-c', 'rm .git/index && mkfifo .git/index'], { cwd: scratch.workspace })
    await measure('Git hung', timeRun, true)
    // Only then does the plugin wait for the app.
    await rm(join(belfry.home, 'spool'), { recursive: true })
    await scratch.write(join(belfry.home, 'spool'), 'a file where the folder should be')
    await measure('Git hung, app frozen and no spool', () => timeRunAfter('SIGSTOP'))
    return results
  })
