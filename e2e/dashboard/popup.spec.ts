import { join } from 'node:path'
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
  await page.screenshot({ path: test.info().outputPath('popup.png') })

  await page.getByRole('button', { name: 'Open dashboard' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Sessions')
})
