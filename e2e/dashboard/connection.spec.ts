import { expect, test } from '../support/test'
import { expectAccessible, goTo } from './page-checks'

test('says when the hub is frozen', { tag: '@linux' }, async ({ belfry, openDashboard }) => {
  await belfry.writeChecks([{ id: 'home', kind: 'file', path: belfry.home }])
  const server = await belfry.serve()
  const page = await openDashboard()
  const state = page.locator('.sidebar-state')
  await expect(state).toContainText('All is well')
  expect(page.url()).not.toContain('code=')
  expect(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie])).toEqual([0, 0, ''])

  await goTo(page, 'Timeline')
  await expect(page.locator('.lane-label .mark[data-tone=ok]')).toHaveCount(1)
  await expect(page.getByText('Nothing went wrong in this range')).toBeVisible()

  server.child.kill('SIGSTOP')
  try {
    await expect(page.getByRole('alert')).toContainText('Belfry is not answering')
    await expect(state).toContainText('Not connected')
    await expect(page.locator('.mark[data-tone=ok]')).toHaveCount(0)
    await expectAccessible(page, 'a lost connection')
  } finally {
    server.child.kill('SIGCONT')
  }
  await expect(state).toContainText('All is well')
  await expect(page.getByRole('alert')).toBeHidden()
})
