import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { startWebhook } from '../alerts/rig'
import type { Belfry } from '../support/belfry'
import type { Dsh } from '../support/dsh'
import { bash } from '../support/scripts'
import { test } from '../support/test'
import { expect, expectFinalOutcomes, LINUX, meddler, poll, sessionsOf, spooledEvents, spoolsOf } from './support'

/** A headless run that is caught in the middle. Signals go to its whole process group, as a terminal's do. */
async function startBusy(dsh: Dsh, belfry: Belfry, moment: 'call' | 'request', patch?: object[]) {
  let asked = false
  const step = moment === 'call' ? bash('sleep 30') : () => new Promise<void>(() => (asked = true))
  const spooled = (type: string) =>
    existsSync(join(belfry.home, 'spool')) &&
    spooledEvents(belfry).some((event) => event.type === type && event.at > from)
  const from = Date.now()
  const run = await dsh.start([step], { ownGroup: true, patch })
  await poll(() => (moment === 'call' ? spooled('call-start') : asked && spooled('turn-start'))).toBe(true)
  return { ...run, send: (signal: NodeJS.Signals) => (process.kill(-run.pid, signal), run.exited) }
}

const statusesOf = async (belfry: Belfry) => (await sessionsOf(belfry)).map(({ status }) => status)

for (const app of ['open', 'closed']) {
  test(`Ctrl+C is a stopped turn and no alert, with the app ${app}`, LINUX, async ({ belfry, dsh, httpServer }) => {
    const hook = await startWebhook(httpServer)
    await belfry.writeConfig({ channels: [hook.channel], alerts: { finishedAfterSeconds: 0 } })
    if (app === 'open') await belfry.serve()
    const interrupted = { code: 130, stderr: '' }
    for (const moment of ['call', 'request'] as const) {
      expect(await (await startBusy(dsh, belfry, moment)).send('SIGINT')).toMatchObject(interrupted)
    }
    const slow = await startBusy(dsh, belfry, 'call', meddler({ slowToStop: true }))
    void slow.send('SIGINT')
    await slow.waitForOutput(/stopping/)
    expect(await slow.send('SIGINT')).toMatchObject(interrupted)

    if (app === 'closed') await belfry.serve()
    await expectFinalOutcomes(belfry, { cancelled: 2 })
    expect(await statusesOf(belfry)).toEqual(['ended', 'ended', 'ended'])
    expect(await belfry.api('app.errors', {}, 'link')).toEqual({ app: 0, plugin: 0 })
    expect((await belfry.status()).alerts).toEqual([])

    // A later death is the first that is heard, so nothing was still on its way.
    await (await startBusy(dsh, belfry, 'call')).send('SIGKILL')
    await poll(hook.heard).toEqual(['raised died'])
  })
}

test(
  'Ctrl+C is no death when it also ends what reads the output, as in "dsh | tee"',
  LINUX,
  async ({ belfry, dsh }) => {
    await belfry.serve()
    const run = await startBusy(dsh, belfry, 'call')
    for (const pipe of [run.child.stdout!, run.child.stderr!]) pipe.destroy()
    // DSH exits with 1 if it writes to the closed pipe before it has finished stopping.
    expect([1, 130]).toContain((await run.send('SIGINT')).code)
    await expectFinalOutcomes(belfry, { cancelled: 1 })
    expect(await statusesOf(belfry)).toEqual(['ended'])
  },
)

test('Ctrl+C still ends a DSH that has stopped listening for it', LINUX, async ({ belfry, dsh }) => {
  const run = await startBusy(dsh, belfry, 'request', meddler({ deaf: true }))
  expect((await run.send('SIGINT')).signal).toBe('SIGINT')
})

test('Ctrl+C on the web profile stops the turns of all its sessions', LINUX, async ({ belfry, dsh }) => {
  await belfry.serve()
  const web = await dsh.web({ main: [bash('sleep 30')], other: [bash('sleep 30')] }, { ownGroup: true })
  for (const prompt of ['Go', '@lane:other']) await (await web.createSession()).send(prompt)
  await poll(async () => (await sessionsOf(belfry)).map(({ inFlight }) => inFlight.length)).toEqual([1, 1])
  process.kill(-web.pid, 'SIGINT')
  expect((await web.exited).code).toBe(130)
  await expectFinalOutcomes(belfry, { cancelled: 2 })
  expect(await statusesOf(belfry)).toEqual(['ended', 'ended'])
  expect(await belfry.api('app.errors', {}, 'link')).toEqual({ app: 0, plugin: 0 })
})

for (const [cause, signal, exit] of [
  ['a closed terminal', 'SIGHUP', { signal: 'SIGHUP' }],
  ['a supervisor', 'SIGTERM', { code: 0 }],
  ['a crash', 'SIGUSR2', { code: 1 }],
] as const) {
  test(`a turn that ${cause} cuts short is a death`, LINUX, async ({ belfry, dsh, httpServer }) => {
    const hook = await startWebhook(httpServer)
    await belfry.writeConfig({ channels: [hook.channel] })
    await belfry.serve()
    const run = await startBusy(dsh, belfry, 'call', meddler({ crashes: true }))
    expect(await run.send(signal)).toMatchObject(exit)
    await poll(hook.heard).toEqual(['raised died'])
    await poll(() => spoolsOf(belfry)).toEqual([])
    expect(await statusesOf(belfry)).toEqual(['lost'])
  })
}
