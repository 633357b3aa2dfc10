import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { startRobot, startWebhook } from './rig'

test('a failing check reaches a webhook once, through an outage and restarts', async ({ belfry, httpServer }) => {
  const [robot, hook, monitor] = await Promise.all([startRobot(httpServer), startWebhook(httpServer), httpServer()])
  await belfry.writeChecks({ checks: [robot.check] })
  await belfry.writeConfig({
    channels: [{ ...hook.channel, url: '${env:HOOK}' }],
    alerts: { heartbeatUrl: `${monitor.url}/ping/abc` },
  })
  await hook.stop()
  robot.state.battery = 12
  await belfry.serve({ env: { HOOK: hook.channel.url } })
  await expect.poll(() => monitor.requests[0]?.url).toBe('/ping/abc')
  const channel = async () => (await belfry.api('alerts.delivery')).channels[0]
  await expect.poll(channel).toMatchObject({ health: 'retrying', lastError: 'connection refused', queued: 1 })
  expect(await belfry.cli(['channel', 'test'])).toMatchObject({ code: 1, stdout: 'ops  connection refused\n' })

  await belfry.restart()
  await hook.start()
  await expect.poll(channel).toMatchObject({ health: 'ok' })
  const [{ alert }] = hook.bodies()
  expect(alert).toMatchObject({ severity: 'critical', title: 'robot: battery 12% is below 20%', checks: ['robot'] })

  await belfry.restart('SIGKILL')
  expect((await belfry.status()).alerts).toMatchObject([{ id: alert.id }])
  await expect(belfry.api('alerts.acknowledge', {}, 'link')).rejects.toThrow('403')
  expect((await belfry.cli(['snooze', alert.id, '--minutes', '5'])).stdout).toBe('Snoozed 1 alert for 5 minutes.\n')
  expect((await belfry.cli(['ack', 'nope'])).stderr).toBe('There is no open alert "nope".\n')
  expect((await belfry.cli(['ack'])).stdout).toBe('1 alert stays snoozed. Name one to acknowledge it.\n')
  expect((await belfry.cli(['ack', alert.id])).stdout).toBe('Acknowledged 1 alert.\n')

  robot.state.battery = 80
  await expect.poll(hook.heard).toEqual(['raised check', 'resolved check'])
  expect(await belfry.cli(['channel', 'test', 'ops'])).toMatchObject({ code: 0, stdout: 'ops  delivered\n' })
})

test(
  'a real agent waits, errs, finishes, loops and is killed',
  { tag: '@linux' },
  async ({ belfry, dsh, httpServer, openDashboard }) => {
    const hook = await startWebhook(httpServer)
    const latest = () => hook.bodies().at(-1).alert
    await belfry.writeConfig({ channels: [hook.channel], alerts: { pauseWhenStuck: true, finishedAfterSeconds: 3600 } })
    const escalate = { sandbox_permissions: 'danger-full-access', justification: 'why' }
    const [web] = await Promise.all([
      dsh.web({
        main: [bash('echo flash', escalate), { http: 401, message: 'key expired' }, { text: 'done' }],
        loop: Array.from({ length: 400 }, () => ({ ...bash('exit 3'), delayMs: 100 })),
        slow: [bash('sleep 30')],
      }),
      belfry.serve(),
    ])

    const session = await web.createSession()
    await session.send()
    const approval = await session.approval()
    await expect.poll(hook.heard).toEqual(['raised waiting'])
    expect(latest().lines).toContain('It wants to use bash: echo flash')
    await belfry.restart()
    await approval.reject()
    await session.turnEnd()
    await expect.poll(hook.heard).toEqual(['raised waiting', 'resolved waiting', 'raised error'])
    expect(latest().lines[0]).toContain('key expired')

    await belfry.api('settings.edit', { edits: [{ path: ['alerts', 'finishedAfterSeconds'], value: 0 }] })
    await session.prompt()
    await expect.poll(() => hook.heard().slice(3)).toEqual(['resolved error', 'raised finished'])
    expect(latest().lines.join('\n')).toMatch(/Estimated cost|Unpriced/)

    const looping = await web.createSession()
    await looping.send('@lane:loop')
    await expect.poll(() => hook.heard().slice(5)).toEqual(['raised stuck'])
    const statusOf = async (id: string) => (await belfry.api('activity.sessions')).find((one: any) => one.id === id)
    await expect.poll(() => statusOf(looping.id)).toMatchObject({ status: 'paused' })
    const page = await openDashboard()
    await page.getByRole('link', { name: /^Alerts/ }).click()
    const item = page.getByRole('listitem').filter({ hasText: 'the agent is stuck' }).first()
    await item.getByRole('button', { name: 'Resume' }).click()
    await expect.poll(() => statusOf(looping.id)).toMatchObject({ status: 'running' })
    await item.getByRole('button', { name: 'Pause' }).click()
    await expect.poll(() => statusOf(looping.id)).toMatchObject({ status: 'paused' })
    await item.getByRole('button', { name: 'Stop' }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Stop' }).click()
    await expect.poll(() => hook.heard().slice(6)).toEqual(['resolved stuck'])

    const slow = await web.createSession()
    await slow.send('@lane:slow')
    await expect.poll(async () => (await statusOf(slow.id))?.inFlight.length).toBe(1)
    web.child.kill('SIGKILL')
    await expect.poll(() => hook.heard().slice(7)).toEqual(['raised died'])
    expect(latest().lines).toContain('It last used bash: sleep 30')
  },
)

test('a headless run that exits says that it finished, and what it overspent', async ({ belfry, dsh, httpServer }) => {
  const hook = await startWebhook(httpServer)
  const alerts = { finishedAfterSeconds: 0, budgets: { sessionTokens: 1500 } }
  await belfry.writeConfig({ channels: [hook.channel], alerts })
  await belfry.serve()
  await dsh.run([bash('echo hi'), { text: 'done' }])
  await expect.poll(() => hook.heard().sort()).toEqual(['raised budget', 'raised finished'])
})
