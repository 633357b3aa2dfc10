import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, windowsPath } from './rig'

test('serves, alerts, survives being killed, and quits', async ({ belfry, httpServer }) => {
  let battery = 80
  const [robot, hook] = [await httpServer(() => ({ battery })), await httpServer()]
  await belfry.writeConfig({ channels: [{ id: 'hook', kind: 'webhook', url: hook.url }] })
  await belfry.writeChecks([
    { id: '机器人', kind: 'http', url: robot.url, intervalSeconds: 1, expect: { battery: { min: 20 } } },
  ])
  expect((await belfry.cli(['status'])).code).toBe(2)
  const { url } = await belfry.serve()
  expect(await (await fetch(url)).text()).toContain('<div id="root">')
  expect((await belfry.cli(['serve'])).stderr).toContain('already running')

  battery = 12
  await expect.poll(() => hook.requests.map(({ body }) => body).join()).toContain('battery 12% is below 20%')
  expect(await belfry.cli(['status'])).toMatchObject({ code: 0, stdout: expect.stringContaining('机器人') })
  expect((await belfry.cli(['ack'])).code).toBe(0)
  const { alerts } = await belfry.status()
  expect(alerts).toHaveLength(1)

  const next = await belfry.restart('SIGTERM')
  expect((await belfry.status()).alerts).toEqual(alerts)
  expect((await belfry.cli(['doctor'])).stdout).toMatch(/ok +DSH 0\.1\.0-rc\.8/)
  expect((await belfry.cli(['quit'])).code).toBe(0)
  expect((await next.exited).code).toBe(0)
})

/** Holds a file open as other programs do. Windows replaces no open file, and with `UV_FS_O_EXLOCK` opens none. */
const HOLD = `fs.openSync(process.argv[1], Number(process.argv[2])); console.log('held'); setInterval(() => {}, 1000)`
const [SHARED, EXCLUSIVE] = [0, 0x10000000]

test('a locked config.json is named as such, and read once it is free', async ({ belfry, windows }) => {
  const file = await belfry.writeConfig({ theme: 'dark' })
  async function hold(flags: number) {
    const holder = windows.node(['-e', HOLD, windowsPath(file), String(flags)])
    await holder.waitForOutput(/held/)
    return holder
  }
  const edit = () => belfry.api('settings.edit', { edits: [{ path: ['theme'], value: 'light' }] })
  const theme = async () => (await belfry.api('app.info')).theme
  const problems = async () => (await belfry.api('app.status')).problems

  const locker = await hold(EXCLUSIVE)
  await belfry.serve()
  expect(await problems()).toEqual([expect.stringMatching(/config\.json.*is locked by another program/)])
  await expect(edit()).rejects.toThrow(/Nothing was saved.*open in another program/)
  await locker.stop()
  await expect.poll(problems).toEqual([])
  expect(await theme()).toBe('dark')

  const reader = await hold(SHARED)
  await expect(edit()).rejects.toThrow(/Nothing was saved.*open in another program/)
  expect(readFileSync(join(belfry.home, 'config.json'), 'utf8')).toContain('dark')
  await reader.stop()
  await edit()
  expect(await theme()).toBe('light')
})
