import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { escalated, listRequests, openRequest } from './support'

const FORCE_PUSH = 'echo ran; git push --force origin main'

test('a headless run waits for an answer, and silence refuses', async ({ belfry, dsh, scratch }) => {
  const waiting = (waitForAnswerMinutes: number) => ({ patch: [{ id: 'belfry', config: { waitForAnswerMinutes } }] })
  const outside = join(scratch.dir, 'outside')
  const script = [escalated(`echo x > ${outside}`), bash(FORCE_PUSH)]
  await belfry.serve()

  await test.step('at 0 nobody is asked, and the built-in rule only records', async () => {
    const run = await dsh.run(script)
    expect(run.model.toolResults()).toEqual([
      expect.stringContaining('no approval channel'),
      expect.stringContaining('ran'),
    ])
    expect(await listRequests(belfry)).toEqual([])
  })

  await test.step('when the time is up, both are refused', async () => {
    const run = await dsh.run(script, waiting(0.01))
    expect(run.code).toBe(0)
    expect(run.model.toolResults()[1]).toContain('nobody answered in time')
    expect(existsSync(outside)).toBe(false)
    const answers = async () => (await belfry.api('history.moments', { types: ['answer'] })).items
    await expect.poll(answers).toMatchObject([{ outcome: 'expired' }, { outcome: 'expired' }])
  })

  await test.step('an answer lets it go on, and a signal still ends it', async () => {
    const run = await dsh.start(script, waiting(5))
    const { id, session, since, expiresAt, link } = await openRequest(belfry)
    expect([Math.round((expiresAt! - since) / 60_000), link]).toEqual([5, null])
    expect(await belfry.api('agents.tell', { session, text: 'Be careful' })).toMatchObject({ delivery: 'afterAnswer' })
    await belfry.api('requests.answer', { id, answer: { kind: 'allow' } })
    expect(await openRequest(belfry)).toMatchObject({ text: FORCE_PUSH })
    expect(existsSync(outside)).toBe(true)
    expect(JSON.stringify(run.model.steps().at(-1))).toContain('Be careful')

    expect((await run.stop('SIGTERM')).signal).not.toBe('SIGKILL')
    await expect.poll(async () => (await belfry.cli(['tell', session, 'Hello'])).stderr).toContain('has ended')
    expect(await belfry.cli(['allow'])).toMatchObject({ code: 1, stderr: 'No request is open.\n' })
  })
})
