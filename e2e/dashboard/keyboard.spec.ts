import { connectAsPlugin } from '../history/link-client'
import { expect, test } from '../support/test'

test('the keyboard keeps its place through menus, dialogs, mistakes and rows that go', async ({ belfry, page }) => {
  await belfry.writeChecks(['arm', 'lidar', 'wheel'].map((id) => ({ id, kind: 'file', path: belfry.home })))
  await belfry.serve()
  await page.goto(`${await belfry.signInUrl()}&page=checks`)
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  async function choose(action: string) {
    await button('Actions for lidar').press('Enter')
    await page.getByRole('menuitem', { name: action }).press('Enter')
  }

  await choose('Edit')
  await expect(page.getByRole('radio', { name: 'File' })).toBeFocused()
  await button('Add rule').press('Enter')
  await expect(page.getByRole('combobox', { name: 'Path' })).toBeFocused()
  await page.getByLabel('Interval (s)').fill('-1')
  await button('Save').press('Enter')
  await expect(page.getByLabel('Interval (s)')).toBeFocused()
  await page.keyboard.press('Escape')
  await button('Discard').press('Enter')
  await expect(button('Actions for lidar')).toBeFocused()

  await choose('Delete')
  await button('Delete').press('Enter')
  await expect(page.getByRole('row', { name: 'wheel' })).toBeFocused()

  await test.step('a new page begins at its title, and DSH is idle until it reports a load', async () => {
    const plugin = await connectAsPlugin(belfry)
    plugin.send(1, [
      { type: 'session', at: Date.now(), session: 's', cwd: belfry.home, subagent: false, checksFile: 'none' },
    ])
    await page.evaluate(() => (location.hash = 'page=sandbox'))
    await expect(page.getByRole('heading', { name: 'Sandbox' })).toBeFocused()
    const cpu = page.getByRole('region', { name: 'DSH CPU' })
    await expect(cpu).toContainText('DSH is idle')
    plugin.send(2, [{ type: 'process', at: Date.now(), cpuPercent: 42, rssBytes: 1, heapBytes: 1 }])
    await expect(cpu).toContainText('42%')
  })
})
