import { expect, it, vi } from 'vitest'
import { observed } from '../testing/observed'

function family() {
  const rig = observed()
  const parent = rig.addAgent('parent')
  const child = rig.addAgent('child', { origin: 'subagent', parentSession: 'parent' })
  const fork = rig.addAgent('fork', { parentSession: 'parent' })
  for (const agent of [parent, child, fork]) agent.startTurn()
  const stepped = []
  const step = (agent, ...rest) => void agent.step(...rest).then(() => stepped.push(agent.id))
  const holds = () =>
    rig.events('hold').map(({ session, paused, pending }) => `${session} ${pending ? 'pending' : paused}`)
  return { ...rig, parent, child, fork, step, stepped, holds }
}

it('holds an agent and its subagents, not its forks, for as long as the app answers', async () => {
  const { watch, parent, child, fork, step, stepped, holds } = family()
  await watch.command('pause', 'parent')
  for (const agent of [parent, child, fork]) step(agent)
  await vi.advanceTimersByTimeAsync(600_000)
  expect(stepped).toEqual(['fork'])
  expect(await watch.command('resume', 'child')).toBe('parentPaused')
  await watch.command('resume', 'parent')
  await vi.advanceTimersByTimeAsync(0)
  expect(stepped).toEqual(['fork', 'parent', 'child'])
  expect(holds()).toEqual(['parent pending', 'child true', 'parent true', 'parent false', 'child false'])
  expect(await watch.command('pause', 'other')).toBe('unknownSession')
})

it('says why an agent is paused, and lets a budget lift only its own pause', async () => {
  const { watch, events } = family()
  const causeAfter = async (action, by?) => (await watch.command(action, 'parent', by), events('hold').at(-1).by)
  expect(await causeAfter('pause', 'dayCost')).toBe('dayCost')
  expect(await causeAfter('resume', 'sessionCost')).toBe('dayCost')
  expect(await causeAfter('resume', 'dayCost')).toBeUndefined()
  expect(await causeAfter('pause', 'dayCost')).toBe('dayCost')
  expect(await causeAfter('pause')).toBe('person')
  expect(await causeAfter('pause', 'dayCost')).toBe('person')
  expect(await causeAfter('resume', 'dayCost')).toBe('person')
  expect(await causeAfter('resume')).toBeUndefined()
})

it('ends a held turn after 60 s without the app, and puts its input back', async () => {
  const { watch, app, parent, child, step, holds } = family()
  await watch.command('pause', 'parent')
  step(parent, 1, [{ id: 'steering' }, { id: 'prompt', source: { kind: 'user' } }])
  app.answers = false
  vi.setSystemTime(Date.now() + 3_600_000)
  await vi.advanceTimersByTimeAsync(59_000)
  expect(parent.cancels).toEqual([])
  await vi.advanceTimersByTimeAsync(1000)
  expect([...parent.cancels, ...child.cancels]).toEqual([{ keepInbox: true }, { keepInbox: true }])
  expect(parent.queued).toEqual([
    ['next-step', 'steering'],
    ['next-turn', 'prompt'],
  ])
  expect(holds()).toEqual(['parent pending', 'parent false'])
})

it('is no longer pausing when the agent only waits for a subagent that is held', async () => {
  const { watch, addAgent, start, step, holds } = family()
  const boss = addAgent('boss')
  boss.startTurn()
  start('subagent', { prompt: 'Look' }, { agent: boss })
  const helper = addAgent('helper', { origin: 'subagent', parentSession: 'boss' })
  helper.startTurn()
  await watch.command('pause', 'boss')
  step(helper)
  expect(holds()).toEqual(['boss pending', 'helper true', 'boss true'])
})

it('lets a running call finish while the app is gone, and lifts the pause of an idle agent', async () => {
  const { watch, app, parent, fork, step, holds } = family()
  fork.endTurn()
  for (const id of ['parent', 'fork']) await watch.command('pause', id)
  app.answers = false
  await vi.advanceTimersByTimeAsync(120_000)
  expect([parent.cancels, holds().at(-1)]).toEqual([[], 'fork false'])
  step(parent)
  await vi.advanceTimersByTimeAsync(1000)
  expect(parent.cancels).toHaveLength(1)
})

it('confirms a stop only when every turn has ended', async () => {
  const { watch, parent, child, fork } = family()
  const confirmed = vi.fn()
  void watch.command('stop', 'parent').then(confirmed)
  parent.endTurn()
  await vi.advanceTimersByTimeAsync(0)
  expect(confirmed).not.toHaveBeenCalled()
  child.endTurn()
  await vi.advanceTimersByTimeAsync(0)
  expect(confirmed).toHaveBeenCalledWith(undefined)
  expect([parent, child, fork].map(({ cancels }) => cancels.length)).toEqual([1, 1, 0])
})

it('forgets a pause when the person cancels the held turn', async () => {
  const { watch, parent, step, stepped } = family()
  await watch.command('pause', 'parent')
  step(parent)
  parent.cancel({ kind: 'user' })
  parent.endTurn()
  parent.startTurn()
  step(parent)
  await vi.advanceTimersByTimeAsync(0)
  expect(stepped).toEqual(['parent', 'parent'])
})
