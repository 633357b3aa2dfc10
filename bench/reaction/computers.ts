import { setTimeout as sleep } from 'node:timers/promises'
import { computerIn, startFarOverSsh } from '../../e2e/computers/rig'
import { escalated } from '../../e2e/requests/support'
import { createBelfry } from '../../e2e/support/belfry'
import type { Belfry } from '../../e2e/support/belfry'
import { createDsh } from '../../e2e/support/dsh'
import type { Dsh } from '../../e2e/support/dsh'
import { withScratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { MAX_COMPUTERS } from '../../src-shared/config/computers'
import type { Load } from '../support/load'
import { startProbedApp, whenRequestShown } from '../support/probed-app'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'
import { usageDuring } from '../support/usage'

const SAMPLES = 40
/** Long enough for the garbage of connecting to have been collected. */
const SETTLE_MS = 45_000
const REST_MS = 120_000

/** Requests from a DSH here and from one behind sshd take turns, and are timed to the same open popup. */
const delay = (): Promise<Result> =>
  withScratch(async (scratch) => {
    const far = await startFarOverSsh(scratch)
    // Straight to sshd: the rig's network would add a timer's wait to each packet.
    await scratch.write('home/.ssh/known_hosts', await far.sshd.knownHost())
    await far.belfry.serve()
    const { belfry, dsh, probe } = await startProbedApp(scratch)
    await belfry.writeConfig({ computers: [{ ...far.row, port: far.sshd.port }] })
    await computerIn(belfry, 'connected')
    await probe('clickTray', 'Date.now()')

    async function sideOf(agent: Dsh, hub: Belfry) {
      const web = await agent.web()
      return { web, hub, session: await web.createSession(), samples: [] as number[] }
    }
    const sides = [await sideOf(dsh, belfry), await sideOf(await createDsh(far.scratch), far.belfry)] as const
    for (let sample = 0; sample < 2 * SAMPLES; sample++) {
      const { web, hub, session, samples } = sides[sample % 2]!
      const command = `echo sample-${sample}-end`
      const shown = probe('evaluate', whenRequestShown(command))
      web.model.add([{ ...escalated(command), delayMs: 50 + ((sample * 137) % 400) }, { text: 'done' }])
      await session.send()
      const shownAt = await shown
      const { id } = (await hub.api('requests.list')).at(-1)
      await hub.api('requests.answer', { id, answer: { kind: 'allow' } })
      await session.turnEnd()
      samples.push(shownAt - session.events().findLast(({ type }) => type === 'approval/asked')!.time)
    }
    return {
      name: 'A request in an open popup: from a computer over SSH on loopback, p95, less that from this one',
      unit: 'ms',
      value: summarize(sides[1].samples).p95 - summarize(sides[0].samples).p95,
      target: { atMost: 50 },
    }
  })

/** Two `belfry serve` side by side, of which one shows the computers. Each of those runs a check every second. */
const rest = (): Promise<Result[]> =>
  withScratch((scratch) =>
    withScratch(async (lonely) => {
      const [rows, knownHosts] = [[], []] as [{ id: string }[], string[]]
      for (let index = 0; index < MAX_COMPUTERS; index++) {
        const far = await startFarOverSsh(scratch, `pc${index}`)
        await far.belfry.writeChecks([
          { id: 'ticking', kind: 'file', path: far.sshd.keyPath + '.pub', intervalSeconds: 1 },
        ])
        await far.belfry.serve()
        const row = { ...far.row, port: far.sshd.port }
        rows.push(row)
        knownHosts.push(await far.sshd.knownHost())
      }
      await scratch.write('home/.ssh/known_hosts', knownHosts.join(''))
      const near = createBelfry(scratch)
      await near.writeConfig({ computers: rows })
      const servers = [await near.serve(), await createBelfry(lonely).serve()]
      const states = (): Promise<{ state: string; since: number }[]> => near.api('computers.list', {}, 'link')
      await waitFor('every computer', async () => (await states()).every(({ state }) => state === 'connected'))
      await sleep(SETTLE_MS)
      const from = Date.now()
      const [shown, alone] = await Promise.all(servers.map(({ pid }) => usageDuring(pid, () => sleep(REST_MS))))
      if ((await states()).some(({ since }) => since > from))
        throw new Error('A computer was lost during the measurement')
      const name = `Added by ${MAX_COMPUTERS} idle computers over SSH`
      return [
        {
          name: `${name}: CPU`,
          unit: '% of a core',
          value: shown!.cpuPercent - alone!.cpuPercent,
          target: { atMost: 0.2 },
        },
        { name: `${name}: memory (RSS)`, unit: 'MB', value: shown!.rssMb - alone!.rssMb, target: { atMost: 15 } },
      ]
    }),
  )

export const measure = async (load: Load): Promise<Result[]> =>
  load === 'idle' ? [await delay(), ...(await rest())] : []
