import { existsSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, LINUX, poll, sessionOf } from '../link/support'
import { bash } from '../support/scripts'
import { test } from '../support/test'

const lasting = (name: string, more?: object) => bash(`flock ${name}.lock sleep 100`, more)
const subagent = { tool: 'subagent', args: { description: 'Help', prompt: '@lane:child' } }

test('after a stop nothing of the session runs until a person prompts it', LINUX, async ({ scratch, dsh, belfry }) => {
  const main = [lasting('job', { run_in_background: true }), subagent, { text: 'started' }, bash('touch woken')]
  const [web, server] = await Promise.all([dsh.web({ main, child: [lasting('child')] }), belfry.serve()])
  const session = await web.createSession()
  const shows = (view: object) => poll(() => sessionOf(belfry, session.id)).toMatchObject(view)
  const has = (name: string) => existsSync(join(scratch.workspace, name))
  const isLocked = (name: string) =>
    has(`${name}.lock`) && readFileSync('/proc/locks', 'utf8').includes(`:${inodeOf(`${name}.lock`)} `)
  const inodeOf = (name: string) => statSync(join(scratch.workspace, name)).ino

  await test.step('a parent with only a subagent and a job is active, and stops', async () => {
    await session.prompt()
    await poll(() => ['job', 'child'].map(isLocked)).toEqual([true, true])
    const requests = web.model.steps().length
    await shows({ status: 'running', turnStartedAt: null, inFlight: [{ job: true }] })
    await belfry.api('agents.command', { action: 'pause', session: session.id })
    await shows({ status: 'pausing' })

    expect((await belfry.cli(['stop'])).stdout).toContain('Stopped')
    expect(['job', 'child'].map(isLocked)).toEqual([false, false])
    // DSH wakes the parent, since its subagent has ended.
    expect(await session.turnEnd()).toEqual({ kind: 'blocked' })
    await shows({ status: 'idle', stopped: true, inFlight: [] })
    expect([web.model.steps().length, has('woken')]).toEqual([requests, false])
  })

  await test.step('it holds through a reload of the plugin and with the app closed', async () => {
    const requests = web.model.steps().length
    const waker = { id: 'waker', name: new URL('waker.mjs', import.meta.url).href, config: { session: session.id } }
    await server.stop()
    const rows = [{ id: 'belfry', config: { probeSeconds: 9 } }, { insert: [waker] }]
    renameSync(await scratch.write('patch.yml', rows), join(scratch.dshHome, 'profiles/web/cordis.patch.yml'))
    for (let wakes = 0; wakes < 5; wakes++) expect(await session.turnEnd()).toEqual({ kind: 'blocked' })
    expect([web.model.steps().length, has('woken')]).toEqual([requests, false])
  })

  await test.step('a prompt lifts it, and brings all that was held back', async () => {
    const [, ending] = await Promise.all([belfry.serve(), session.prompt('Carry on')])
    expect([ending.kind, has('woken')]).toEqual(['completed', true])
    const heard = JSON.stringify(web.model.steps().at(-1)!.messages)
    expect(heard).toMatch(/Background subagent.*Reminder 1.*Reminder 5.*Carry on.*killed its background jobs: bash-1/)
    await shows({ status: 'idle', stopped: false })
  })

  await test.step('a session with only a job can be stopped', async () => {
    web.model.add([lasting('job', { run_in_background: true }), { text: 'started' }])
    await session.prompt()
    await poll(() => isLocked('job')).toBe(true)
    await poll(async () => (await belfry.cli(['status'])).stdout).toContain('Background job: flock job.lock')
    await poll(() => belfry.api('agents.connections')).toHaveLength(1)
    expect((await belfry.cli(['stop'])).code).toBe(0)
    expect(isLocked('job')).toBe(false)
  })
})
