import { readFile, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { startRobot } from '../alerts/rig'
import { expect, test } from '../support/test'

test('the app outlives its own errors, and the log tells the story', async ({ belfry, scratch, httpServer }) => {
  const robot = await startRobot(httpServer)
  const checksFile = await belfry.writeChecks([robot.check])
  const trigger = join(scratch.dir, 'throw-now')
  const preload = await scratch.write(
    'faults.mjs',
    `import { existsSync } from 'node:fs'
     import { isMainThread } from 'node:worker_threads'
     const timer = setInterval(() => {
       if (!isMainThread || !existsSync(${JSON.stringify(trigger)})) return
       clearInterval(timer)
       Promise.reject(new Error('nobody waits'))
       throw new Error('from a timer')
     }, 50).unref()`,
  )
  const server = await belfry.serve({ env: { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` } })
  const logFile = join(belfry.home, 'belfry.log')
  await scratch.write(trigger, '')
  await expect.poll(() => belfry.api('app.errors')).toMatchObject({ app: 2 })
  expect((await belfry.cli(['doctor'])).stdout).toContain(`2 unexpected errors since it started. The log is ${logFile}`)
  await expect.poll(async () => (await belfry.status()).healthy).toBe(true)

  await rename(checksFile, `${checksFile}.old`)
  await expect.poll(belfry.status).toMatchObject({ healthy: false, problems: [expect.stringContaining('is missing')] })
  robot.state.battery = 5
  await expect.poll(async () => (await belfry.status()).checks).toMatchObject([{ id: 'robot', state: 'failing' }])

  await belfry.cli(['quit'])
  await server.exited
  const log = await readFile(logFile, 'utf8')
  expect(log).toMatch(/ error: .*from a timer at .*faults\.mjs/)
  expect(log).toMatch(
    / app: .*is starting[^]*nobody waits[^]*is missing[^]*check failing: robot: battery[^]*has quit\n$/,
  )
})
