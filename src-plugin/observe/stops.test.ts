import { describe, expect, it, vi } from 'vitest'
import { observed } from '../testing/observed'

const from = (kind: string, id: string, more = {}) => ({ id, source: { kind, ...more } })

/** DSH opens a turn for the message, and takes it from the inbox. Says whether the model would be asked. */
async function wake(agent: any, message: object) {
  agent.inbox.nextTurn.push(message)
  agent.startTurn()
  const decision = await agent.step(1, [...agent.inbox.nextStep.splice(0), agent.inbox.nextTurn.shift()])
  agent.endTurn()
  return decision.kind === 'enter' && decision.messages.map(({ id, content }) => content?.[0].text ?? id)
}

it('refuses every wake until a person prompts, and loses no input', async () => {
  const { watch, addAgent, events, detach, host } = observed()
  const parent = addAgent('parent')
  parent.inbox.nextTurn.push(from('user', 'queued before'))
  await watch.command('stop', 'parent')
  expect(await wake(parent, from('subagent-settled', 'settled'))).toBe(false)
  const late = addAgent('late', { origin: 'subagent', parentSession: 'parent' })
  expect(await wake(late, from('user', 'its task'))).toBe(false)
  // While the plugin is being reloaded it has no hooks of its own.
  detach()
  expect(await wake(parent, from('plugin', 'reminder'))).toBe(false)
  watch.attach(host)
  expect(events('turn-start', 'turn-end', 'stop')).toMatchObject([{ type: 'stop', session: 'parent' }])
  expect(await wake(addAgent('fork', { parentSession: 'parent' }), from('plugin', 'its own'))).toEqual(['its own'])

  expect(await wake(parent, from('user', 'go on'))).toEqual(['queued before'])
  expect(parent.inbox.nextTurn.map(({ id }) => id)).toEqual(['settled', 'reminder', 'go on'])
  expect(await wake(late, from('coordinator', 'more'))).toEqual(['more'])
})

it('gives the notices that were refused to the next prompt, but no old round of a goal', async () => {
  const { watch, addAgent } = observed()
  const agent = addAgent('s')
  await watch.command('stop', 's')
  for (const kind of ['subagent-settled', 'goal', 'plugin']) expect(await wake(agent, from(kind, kind))).toBe(false)
  expect(await wake(agent, from('user', 'go on'))).toEqual(['subagent-settled', 'plugin', 'go on'])
})

it("is lifted by a person's goal, and by a person's prompt to a subagent", async () => {
  const { watch, addAgent } = observed()
  const [parent, child] = [addAgent('parent'), addAgent('child', { origin: 'subagent', parentSession: 'parent' })]
  await watch.command('stop', 'parent')
  parent.log('command/run', { name: 'compact' })
  expect(await wake(parent, from('goal', 'round'))).toBe(false)
  parent.log('command/run', { name: 'goal' })
  expect(await wake(parent, from('goal', 'round'))).toEqual(['round'])
  await watch.command('stop', 'parent')
  expect(await wake(child, from('user', 'typed', { rpcId: 1 }))).toEqual(['typed'])
})

it('keeps a prompt whose first step was being prepared', async () => {
  const { watch, addAgent, observer } = observed()
  const agent = addAgent('s')
  const stopOnce = observer.beforeStep(() => void (stopOnce(), watch.command('stop', 's')))
  await wake(agent, from('user', 'cut short'))
  expect(await wake(agent, from('plugin', 'reminder'))).toBe(false)
  expect(await wake(agent, from('user', 'go on'))).toEqual(['cut short'])
})

describe.each(['ownerSession', 'owner'])('jobs that name their %s', (key) => {
  it('are killed, waited for and told of, unless they are not its own', async () => {
    const list = ['parent', 'child', undefined].map((owner) => ({ id: `of-${owner}`, status: 'running', [key]: owner }))
    const kill = (id: string) => (list.find((job) => job.id === id)!.status = 'stopping')
    const { watch, addAgent } = observed({ jobs: { list: () => list, kill } })
    const parent = addAgent('parent')
    addAgent('child', { origin: 'subagent', parentSession: 'parent' })
    const confirmed = vi.fn()
    void watch.command('stop', 'parent').then(confirmed)
    await vi.advanceTimersByTimeAsync(1000)
    expect(list.map(({ status }) => status)).toEqual(['stopping', 'stopping', 'running'])
    expect(confirmed).not.toHaveBeenCalled()
    list[0].status = list[1].status = 'killed'
    await vi.advanceTimersByTimeAsync(100)
    expect(confirmed).toHaveBeenCalled()
    expect(await wake(parent, from('user', 'go on'))).toEqual([
      'go on',
      expect.stringMatching(/killed.*: of-parent\.$/),
    ])
    expect(await wake(parent, from('user', 'again'))).toEqual(['again'])
  })
})
