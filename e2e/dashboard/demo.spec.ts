import { join } from 'node:path'
import { expect, test } from '../support/test'
import { expectAccessible, expectNoSidewaysScroll, watchFaults } from './page-checks'

/** Each view, and what shows that it is full. */
const VIEWS = {
  'page=sandbox': '.recharts-area',
  'page=sessions': '.session-name',
  'page=sessions&tab=calls': 'tbody .mono',
  'page=sessions&tab=cost': '.recharts-bar',
  'page=report': '.report-actions li',
  'page=timeline': '.lane-event',
  'page=checks': 'text=rover-battery >> visible=true >> nth=1',
  'page=control': '.recharts-area',
  'page=alerts': 'main >> text=rover-battery',
  'page=settings': 'tbody .mono',
}

test('every page of the demo is full and accessible, in both themes and languages', async ({
  belfry,
  page,
  scratch,
}) => {
  const demo = belfry.start(['demo', '--print'])
  const [, home, url] = await demo.waitForOutput(/BELFRY_HOME=(.+)\nDashboard: (\S+)\s/)
  const faults = watchFaults(page)
  await page.goto(url)

  async function visitAll(look: string) {
    for (const [fragment, filled] of Object.entries(VIEWS)) {
      await page.evaluate((hash) => (location.hash = hash), fragment)
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(
        await page.locator('nav [aria-current=page] .sidebar-text').innerText(),
      )
      await expect(page.locator(filled).first()).toBeAttached()
      await expectAccessible(page, `${fragment}, ${look}`)
      await expectNoSidewaysScroll(page, `${fragment}, ${look}`)
    }
  }

  await page.setViewportSize({ width: 1240, height: 720 })
  await visitAll('light, English')

  await test.step('a long list loads page after page, and draws only the rows in view', async () => {
    await page.evaluate(() => (location.hash = 'page=sessions&tab=calls'))
    const table = page.getByRole('table', { name: 'Calls' })
    await expect
      .poll(async () => {
        await table.evaluate(({ parentElement }) => parentElement!.scrollTo(0, parentElement!.scrollHeight))
        return Number(await table.getAttribute('aria-rowcount'))
      })
      .toBeGreaterThan(300)
    expect(await table.getByRole('row').count()).toBeLessThan(60)
    await page.getByRole('button', { name: 'Show latest' }).click()
    await expect(table).toHaveAttribute('aria-rowcount', '101')
  })

  await scratch.write(join(home.trim(), 'config.json'), { language: 'zh-CN', theme: 'dark' })
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN')
  await page.setViewportSize({ width: 600, height: 720 })
  await visitAll('dark, Chinese, narrow')

  expect(faults).toEqual([])
})
