import { expect, LINUX, poll } from '../link/support'
import { bash } from '../support/scripts'
import { test } from '../support/test'

test(
  'a budget pauses two agents and frees both, and never one that a person paused',
  LINUX,
  async ({ belfry, dsh, openDashboard }) => {
    const setBudget = (dayTokens?: number) =>
      belfry.writeConfig({ alerts: { budgets: { dayTokens }, pauseWhenOverBudget: true } })
    const lane = () => Array.from({ length: 400 }, (_, step) => bash(`sleep 0.5; echo ${step}`))
    const [web] = await Promise.all([dsh.web({ a: lane(), b: lane(), c: lane() }), belfry.serve()])
    const ids: string[] = []
    for (const name of ['a', 'b', 'c']) {
      const session = await web.createSession()
      await session.send(`@lane:${name}`)
      ids.push(session.id)
    }
    const sessions = async () => {
      const all = await belfry.api('activity.sessions')
      return ids.map((id) => all.find((one: any) => one.id === id))
    }
    const states = () =>
      poll(async () => (await sessions()).map((one) => (one?.status === 'paused' ? one.pausedBy : one?.status)))
    const page = await openDashboard()
    await page.evaluate(() => (location.hash = 'page=sessions'))

    await test.step('a lower budget pauses them at once, and they say why after a restart', async () => {
      await poll(async () => (await sessions()).every((one) => one?.tokens.output > 0)).toBe(true)
      await belfry.api('agents.command', { action: 'pause', session: ids[2] })
      await setBudget(100)
      await states().toEqual(['dayTokens', 'dayTokens', 'person'])
      await expect(page.getByText('Paused: today’s token budget is spent')).toHaveCount(2)
      await belfry.restart('SIGKILL')
      const { stdout } = await belfry.cli(['status'])
      expect(stdout.match(/Paused(: today’s token budget is spent| by you)/g)).toHaveLength(3)
      expect(stdout).toMatch(/Today: .* of 100 tokens/)
    })

    await test.step('a higher budget resumes the two, and is resolved only then', async () => {
      await setBudget(1e12)
      await poll(() => belfry.api('alerts.open')).toEqual([])
      expect((await sessions()).map(({ pausedBy }) => pausedBy)).toEqual([null, null, 'person'])
    })

    await test.step('Resume on the alert frees both, and they stay free', async () => {
      await setBudget(100)
      await states().toEqual(['dayTokens', 'dayTokens', 'person'])
      const alerts = await openDashboard()
      await alerts.evaluate(() => (location.hash = 'page=alerts'))
      const calls = async () => (await sessions()).slice(0, 2).map(({ outcomes }) => outcomes.ok)
      const before = await calls()
      await alerts.getByRole('button', { name: 'Resume all 2' }).click()
      await poll(async () => (await calls()).every((count, index) => count >= before[index] + 3)).toBe(true)
      await states().toEqual(['running', 'running', 'person'])
    })
  },
)
