import { join } from 'node:path'
import { connectAsPlugin } from '../history/link-client'
import { expect, test } from '../support/test'

test('in a browser, the popup acknowledges one alert at a time, labels it, and opens the window', async ({
  belfry,
  page,
  scratch,
}) => {
  const missing = (id: string) => ({ id, kind: 'file', path: join(scratch.home, id), alert: { raiseAfter: 1 } })
  await belfry.writeChecks(['arm', 'wheel', 'lidar'].map(missing))
  await belfry.serve()
  await page.setViewportSize({ width: 380, height: 560 })
  await page.goto(`${await belfry.signInUrl()}&view=popup`)
  const rows = page.getByRole('region', { name: 'Alerts' }).getByRole('listitem')
  await expect(rows).toHaveCount(3)
  const open = async () => (await belfry.api('alerts.open')).filter(({ acknowledgedAt }) => !acknowledgedAt)

  await rows.first().getByRole('button', { name: 'Acknowledge' }).click()
  await expect(rows.first()).toContainText('Acknowledged')
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await page.mouse.move(5, 5)
  await expect(rows.last()).toContainText('Acknowledged')
  const [snoozed, muted, ...others] = await open()
  expect([muted, others]).toEqual([expect.anything(), []])

  await belfry.api('alerts.snooze', { id: snoozed.id, minutes: 60 })
  await belfry.api('alerts.mute', { id: muted.id })
  await expect(rows.filter({ hasText: snoozed.title })).toContainText('Snoozed until')
  await expect(rows.filter({ hasText: muted.title })).toContainText('Muted')

  await test.step('calls of long ago are no row of dashes, and the next one brings the figures', async () => {
    const plugin = await connectAsPlugin(belfry)
    const call = { type: 'call', tool: 'bash', summary: 'ls', outcome: 'ok', latencyMs: 40, bytesIn: 0, bytesOut: 0 }
    const calls = page.getByRole('region', { name: 'Calls' })
    await expect(calls).toBeHidden()
    plugin.send(1, [{ ...call, call: 1, at: Date.now() - 2 * 3_600_000 }])
    await expect(calls).toContainText('No call has ended in the last hour.')
    await page.screenshot({ path: test.info().outputPath('popup.png') })
    plugin.send(2, [{ ...call, call: 2, at: Date.now() }])
    await expect(calls).toContainText(/Latency p95\s*40 ms.*Loss\s*0%/)
    plugin.socket.close()
  })

  await page.getByRole('button', { name: 'Open dashboard' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Sessions')
})
