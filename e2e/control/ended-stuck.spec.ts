import { expect, LINUX } from '../link/support'
import { bash } from '../support/scripts'
import { test } from '../support/test'

test(
  'a headless run that ended stuck names its call, and the Timeline lists its failures',
  LINUX,
  async ({ belfry, dsh, openDashboard }) => {
    await belfry.serve()
    const repeats = Array.from({ length: 9 }, (_, index) => bash('echo same', { description: `Attempt ${index}` }))
    await dsh.run([bash('echo broken >&2; exit 2'), ...repeats, { text: 'done' }])
    const page = await openDashboard()
    await page.evaluate(() => (location.hash = 'page=control'))
    await expect(page.getByRole('alert').filter({ hasText: 'Stuck when it ended' })).toContainText('bash echo same')
    await page.evaluate(() => (location.hash = 'page=timeline'))
    await expect(page.getByRole('row', { name: 'Stuck repeating a call' })).toContainText('bash echo same')
    await expect(page.getByRole('row', { name: 'End of turn' })).toContainText('Ended while stuck')
    await expect(page.getByRole('row', { name: 'Failed: bash echo broken' })).toContainText(/\d\d:\d\d:\d\d/)
  },
)
