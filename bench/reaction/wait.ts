import { createBelfry } from '../../e2e/support/belfry'
import { createDsh } from '../../e2e/support/dsh'
import { startHttpServer } from '../../e2e/support/http'
import { runProcess } from '../../e2e/support/process'
import { withScratch } from '../../e2e/support/scratch'
import { bash } from '../../e2e/support/scripts'
import { waitFor } from '../../e2e/support/wait'
import { checksFor, describeLoad, startAgentsFor } from '../support/load'
import type { Load } from '../support/load'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'

const SAMPLES = 20

/** From the moment that the robot answers with a full battery, to the model's next request. */
export const measure = (load: Load): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const [belfry, dsh] = [createBelfry(scratch), await createDsh(scratch)]
    let battery = 5
    let recoveredAt: number | undefined
    const robot = await startHttpServer(scratch, () => {
      if (battery >= 20) recoveredAt ??= performance.now()
      return { battery }
    })
    const check = { id: 'robot', kind: 'http', url: robot.url, intervalSeconds: 1, expect: { battery: { min: 20 } } }
    await belfry.writeChecks([check, ...(await checksFor(load, scratch))])
    await belfry.writeConfig({
      plugin: { feedforward: [{ id: 'arm', pattern: 'armctl', unless: 'robot', resume: true }] },
    })
    // The folder is probed before the step that follows a wake.
    await runProcess(scratch, 'git', ['init', '-q', scratch.workspace])
    await belfry.serve()
    await startAgentsFor(load, dsh, belfry)
    const web = await dsh.web()
    const session = await web.createSession()

    async function sample(steps: object[]): Promise<number> {
      battery = 5
      await belfry.api('checks.run', { keys: ['robot'] })
      let askedAt: number | undefined
      web.model.add([...(steps as never[]), () => void (askedAt = performance.now()), { text: 'done' }])
      await session.send()
      await waitFor('the wait', async () =>
        (await belfry.api('activity.sessions')).some(({ waitingFor }: { waitingFor: unknown }) => waitingFor),
      )
      recoveredAt = undefined
      battery = 80
      await waitFor('the next request', () => askedAt)
      await waitFor('the end of the turn', () => session.events().at(-1)?.type === 'turn/end')
      return askedAt! - recoveredAt!
    }

    const ways = {
      waiting: [{ tool: 'status_check', args: { id: 'robot', waitMinutes: 60 } }],
      woken: [bash('armctl move'), { text: 'The battery is low' }],
    }
    const results: Result[] = []
    for (const [way, steps] of Object.entries(ways)) {
      const samples: number[] = []
      while (samples.length < SAMPLES) samples.push(await sample(steps))
      const name = `From a good reading to the ${way} model's next request, p95, ${describeLoad(load)}`
      results.push({ name, unit: 'ms', value: summarize(samples).p95, target: { atMost: 100 } })
    }
    return results
  })
