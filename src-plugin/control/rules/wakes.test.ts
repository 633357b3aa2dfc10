import { expect, test, vi } from 'vitest'
import { wholePlugin } from '../../testing/whole-plugin'

const ARM = { id: 'arm', pattern: 'armctl', unless: 'robot', except: '^armctl stop$', resume: true }

async function refused(rule: object = ARM, services?: object) {
  const plugin = await wholePlugin({ feedforward: [rule] }, services)
  const { agent, run, send, step } = plugin
  const drive = () => run('bash', { command: 'armctl move' })
  async function endTurn(kind = 'completed') {
    agent.endTurn({ kind })
    await vi.advanceTimersByTimeAsync(1)
  }
  async function refuse() {
    await send('robot', 'failing')
    const refusal = await drive()
    await step()
    return refusal
  }
  const wakes = () => agent.inbox.nextTurn.map(({ content }) => content[0].text)
  return { ...plugin, drive, endTurn, refuse, wakes, refusal: await refuse() }
}

test('wakes a session once, when its interlock opens, also after a reload', async () => {
  const { refusal, run, endTurn, reload, send, wakes, events } = await refused()
  expect(refusal).toContain('you are woken')
  await run('bash', { command: 'armctl stop' })
  await endTurn()
  await reload()
  await send('robot', 'unknown')
  expect(wakes()).toEqual([])
  for (const state of ['ok', 'ok', 'failing', 'ok']) await send('robot', state)
  expect(wakes()).toEqual([expect.stringMatching(/^\[Belfry\] Interlock "arm".* is open again/)])
  expect(events('wake-due').map(({ checks }) => checks)).toEqual([['robot'], []])
  expect(events('woken')).toMatchObject([{ rule: 'arm' }])
})

test('wakes it when the interlock opened while the model was writing its last words', async () => {
  const { endTurn, send, wakes } = await refused()
  await send('robot', 'ok')
  expect(wakes()).toEqual([])
  await endTurn()
  expect(wakes()).toHaveLength(1)
})

const prompt = [{ id: 'p', source: { kind: 'user' } }]

test.each<[string, (plugin: any) => Promise<unknown>]>([
  ['a cancel in DSH', (p) => p.endTurn('aborted')],
  ['a stop after the turn', (p) => p.endTurn().then(() => p.watch.command('stop', 's'))],
  ['a person has stopped the device', (p) => p.endTurn().then(() => p.tellStop('stopped', 'halt'))],
  ['a later prompt', (p) => p.step(prompt).then(() => p.endTurn())],
  [
    'a later success',
    (p) =>
      p
        .send('robot', 'ok')
        .then(p.drive)
        .then(() => p.endTurn()),
  ],
  [
    'a step that saw it open',
    (p) =>
      p
        .send('robot', 'ok')
        .then(() => p.step())
        .then(() => p.endTurn()),
  ],
  ['resume is turned off', (p) => p.endTurn().then(() => p.configure({ feedforward: [{ ...ARM, resume: false }] }))],
])('does not wake it after %s', async (_name, happen) => {
  const plugin = await refused()
  await happen(plugin)
  for (const state of ['failing', 'ok']) await plugin.send('robot', state)
  expect([plugin.wakes(), plugin.events('wake-due').at(-1)?.checks ?? []]).toEqual([[], []])
})

test.each([
  ['without resume', { ...ARM, resume: undefined }, {}],
  ['headless', ARM, { headlessStartup: {} }],
])('neither offers nor makes a wake %s', async (_name, rule, services) => {
  const { refusal, endTurn, send, wakes } = await refused(rule, services)
  await endTurn()
  await send('robot', 'ok')
  expect([refusal.includes('woken'), refusal.includes('waitMinutes'), wakes()]).toEqual([false, true, []])
})

test('does not wake it until the device has been stopped', async () => {
  const { endTurn, send, tellStop, wakes } = await refused()
  await tellStop('stopping')
  await endTurn()
  await send('robot', 'ok')
  expect(wakes()).toEqual([])
  await tellStop('stopped')
  expect(wakes()).toHaveLength(1)
})

test('does not wake it while it is paused, or while a subagent works', async () => {
  const { endTurn, watch, send, wakes, addAgent } = await refused()
  const child = addAgent('child', { origin: 'subagent', parentSession: 's' })
  await endTurn()
  await watch.command('pause', 's')
  await send('robot', 'ok')
  child.startTurn()
  await watch.command('resume', 's')
  await send('robot', 'ok')
  expect(wakes()).toEqual([])
  child.endTurn()
  await vi.advanceTimersByTimeAsync(1)
  expect(wakes()).toHaveLength(1)
})

test.each([
  ['no call gets through', false, 3],
  ['calls get through', true, 20],
])('a flapping check wakes it only so often when %s', async (_name, getsThrough, most) => {
  const { agent, endTurn, send, drive, refuse, wakes } = await refused()
  for (let flap = 0; flap < 25; flap++) {
    await endTurn()
    await send('robot', 'ok')
    agent.startTurn()
    if (getsThrough) await drive()
    await refuse()
  }
  expect(wakes()).toHaveLength(most)
})
