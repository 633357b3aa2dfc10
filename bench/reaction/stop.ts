import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import type { AddressInfo } from 'node:net'
import { createBelfry } from '../../e2e/support/belfry'
import { createDsh } from '../../e2e/support/dsh'
import { startHttpServer } from '../../e2e/support/http'
import { startMosquitto } from '../../e2e/support/mosquitto'
import { startRobot } from '../../e2e/support/robot'
import { withScratch } from '../../e2e/support/scratch'
import type { Scratch } from '../../e2e/support/scratch'
import { bash } from '../../e2e/support/scripts'
import { startSshd } from '../../e2e/support/sshd'
import { waitFor } from '../../e2e/support/wait'
import { checksFor, describeLoad, startAgentsFor } from '../support/load'
import type { Load } from '../support/load'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'

const SAMPLES = 20

/** A relay that notes when bytes come from Belfry. */
async function tap(scratch: Scratch, port: number, sentAt: number[]): Promise<number> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port, noDelay: true })
    client.on('data', () => sentAt.push(performance.now())).on('error', () => upstream.destroy())
    client.pipe(upstream.on('error', () => client.destroy())).pipe(client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scratch.defer(() => void server.close())
  return (server.address() as AddressInfo).port
}

/** From the moment that the robot answers with a low battery, to the first byte of the stop. */
export const measure = (load: Load): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const [belfry, dsh, robot] = [createBelfry(scratch), await createDsh(scratch), await startRobot(scratch)]
    const [sshd, broker] = [await startSshd(scratch), await startMosquitto(scratch)]
    await robot.obey(broker, 'arm/stop')
    const sentAt: number[] = []
    let failedAt: number | undefined
    const sensor = await startHttpServer(scratch, () => {
      if (robot.battery < 20) failedAt ??= performance.now()
      return { battery: robot.battery }
    })
    const sshPort = await tap(scratch, sshd.port, sentAt)
    await scratch.write('home/.ssh/known_hosts', (await sshd.knownHost()).replace(`:${sshd.port}`, `:${sshPort}`))
    const stops = {
      http: { url: `http://127.0.0.1:${await tap(scratch, robot.port, sentAt)}/stop`, method: 'POST' },
      ssh: { host: sshd.host, port: sshPort, user: sshd.user, keyFile: sshd.keyPath, command: [robot.armctl, 'stop'] },
      mqtt: { url: `mqtt://127.0.0.1:${await tap(scratch, broker.port, sentAt)}`, topic: 'arm/stop', payload: '' },
    }
    const feedforward = Object.entries(stops).map(([kind, stop]) =>
      robot.interlock({ id: kind, pattern: `armctl start ${kind}`, stop: { kind, ...stop } }),
    )
    await belfry.writeConfig({ plugin: { feedforward } })
    await belfry.writeChecks([robot.check({ url: sensor.url }), ...(await checksFor(load, scratch))])
    await belfry.serve()
    await startAgentsFor(load, dsh, belfry)
    const web = await dsh.web()
    const session = await web.createSession()

    async function sample(kind: string): Promise<number> {
      robot.battery = 80
      await belfry.api('checks.run', { keys: ['robot'] })
      await waitFor('the arm to move', async () => {
        web.model.add([bash(`armctl start ${kind}`), { text: 'done' }])
        await session.prompt()
        return robot.moving
      })
      failedAt = undefined
      robot.battery = 5
      await waitFor('the stop', () => !robot.moving)
      return sentAt.find((at) => at >= failedAt!)! - failedAt!
    }

    const results: Result[] = []
    for (const kind of Object.keys(stops)) {
      const samples: number[] = []
      while (samples.length < SAMPLES) samples.push(await sample(kind))
      const name = `From a failing reading to the ${kind} stop leaving, p95, ${describeLoad(load)}`
      results.push({ name, unit: 'ms', value: summarize(samples).p95, target: { atMost: 50 } })
    }
    return results
  })
