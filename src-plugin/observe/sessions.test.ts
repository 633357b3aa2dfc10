import { expect, it, vi } from 'vitest'
import { succeeded } from '../testing/fake-host'
import { observed } from '../testing/observed'

const PROMPT = { id: 'prompt' }

it('counts usage once, with compaction, and nothing that a fork inherits', () => {
  const { addAgent, events } = observed()
  const usage = { inputTokens: 10, outputTokens: 5, reasoningTokens: 2, cacheReadTokens: 2, cacheWriteTokens: 3 }
  const agent = addAgent('s')
  agent.log('request/context', { model: 'big' })
  for (const type of ['assistant/chunk', 'assistant/attempt', 'assistant/message', 'constructor'])
    agent.log(type, { usage })
  agent.log('compaction/summary', { usage: { inputTokens: 7, outputTokens: Number.NaN }, model: 'small' })
  addAgent('fork', { parentSession: 's', seedLength: 6 })
  expect(events('usage')).toMatchObject([
    { model: 'big', input: 10, output: 5, cacheRead: 2, cacheWrite: 3 },
    { model: 'small', input: 7, output: 0 },
  ])
  expect(events('session').at(-1)).toMatchObject({ session: 'fork', parent: 's', subagent: false })
})

it('reports a session again only when it changes, a moved folder included', async () => {
  let folder
  const { addAgent, events, observer } = observed({ workingDirectory: { get: () => folder } })
  const agent = addAgent('s')
  await agent.step()
  agent.log('session/title', { title: 'use TOKEN=hunter2' })
  agent.log('sandbox/mode', { mode: 'read-only' })
  folder = '/elsewhere'
  await agent.step()
  expect(events('session')).toHaveLength(4)
  expect(events('session')[3]).toMatchObject({ title: 'use TOKEN=***', sandboxMode: 'read-only', cwd: '/elsewhere' })
  expect(observer.cwdOf(agent)).toBe('/elsewhere')
})

it('reports turns, retries and errors, and samples the process only while there is work', () => {
  const { addAgent, emit, events } = observed()
  const agent = addAgent('s')
  expect(vi.getTimerCount()).toBe(0)
  const failure = { message: 'bad key sk-abcdefghijklmnopqrstuvwx', code: 'AUTH' }
  const error = { message: 'bad key ***', code: 'AUTH' }
  agent.startTurn()
  agent.log('llm/retry', { retry: 1, failure })
  vi.advanceTimersByTime(31_000)
  emit('agent/error', { agent, error: Object.assign(new Error('x'), { failure }) })
  agent.endTurn({ kind: 'error', error: failure })
  expect(events('retry', 'agent-error', 'turn-end')).toMatchObject([
    { attempt: 1, error },
    { error },
    { reason: 'error', durationMs: 31_000, error },
  ])
  vi.advanceTimersByTime(60_000)
  expect(events('process')).toHaveLength(9)
  expect(vi.getTimerCount()).toBe(0)
})

it.each([
  [0, { kind: 'plugin', plugin: 'belfry' }],
  [3, { kind: 'plugin', plugin: 'belfry' }],
  [4, { kind: 'plugin:belfry' }],
])('words a message for session format %i, and keeps the rest of the decision', async (version, source) => {
  const { addAgent, observer, caught } = observed()
  observer.beforeStep(() => Promise.reject(new Error('a broken part')))
  observer.beforeStep(() => ({ form: 'notice', text: 'x'.repeat(200) }))
  const agent = addAgent('s', { version })
  const { messages, extra } = await agent.step(1, [PROMPT], { extra: 1 })
  expect([messages[0], messages[1].source, extra]).toEqual([
    PROMPT,
    { ...source, form: 'notice', summary: 'x'.repeat(120) },
    1,
  ])
  expect((await agent.step(1, [])).messages).toEqual([])
  expect(caught.splice(0)).toEqual(['a message for the model: Error: a broken part'])
})

it('throws nothing into DSH, whatever it is given and whatever its parts do', async () => {
  const { addAgent, emit, start, observer, finished, caught } = observed({ sandboxPolicy: {}, sessionTitle: {} })
  observer.onAgent(() => Promise.reject(new Error('async')))
  observer.onCall(() => {
    throw new Error('sync')
  })
  for (const name of ['agent/created', 'agent/disposed', 'agent/error', 'tools/result', 'session/event'])
    emit(name, {}, null)
  const agent = addAgent('s')
  agent.log('turn/end', null)
  const result = { isError: false, content: [null] }
  const running = start('bash', '{broken', { agent })
  expect(await running.end(result)).toBe(result)
  running.publish(result)
  expect(finished).toHaveLength(1)
  expect(caught.splice(0)).toHaveLength(10)
})

it('carries sessions, calls and tools over a live reload', async () => {
  const { host, addAgent, start, unload, watch, observer, detach, events } = observed()
  const [busy, finishing, leaving] = ['busy', 'finishing', 'leaving'].map((id) => addAgent(id))
  const tool = { name: 'runtime_env' }
  observer.offerTool(tool)
  for (const agent of [busy, finishing]) agent.startTurn()
  const [across, missed] = [busy, finishing].map((agent) => start('read', {}, { agent }))

  await unload()
  detach()
  expect([...busy.tools]).toEqual([])
  await missed.finish(succeeded())
  finishing.endTurn()
  leaving.dispose()
  vi.advanceTimersByTime(300)

  const again = watch.attach(host).observer
  const seen = []
  again.onAgent(({ id }) => seen.push(id))
  again.offerTool(tool)
  await across.finish(succeeded())
  expect([seen, [...busy.tools]]).toEqual([['busy', 'finishing'], ['runtime_env']])
  expect(events('call')).toMatchObject([
    { session: 'finishing', outcome: 'ok' },
    { session: 'busy', latencyMs: 300 },
  ])
  expect(
    events('turn-end', 'session-end')
      .map(({ session }) => session)
      .sort(),
  ).toEqual(['finishing', 'leaving'])
})

it('counts a call once when a second row of the plugin takes over from the first', async () => {
  const { host, start, watch, detach, events } = observed()
  detach()
  watch.attach(host)
  await start('read', {}).finish(succeeded())
  expect(events('call')).toHaveLength(1)
})
