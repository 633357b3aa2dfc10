import { setImmediate as nextTick } from 'node:timers/promises'
import { resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { catchWith, createSignal } from '#shared/signal'
import { createRequests } from '.'
import { createFakeHost } from '../testing/fake-host'

const PLAN = {
  id: 'p',
  question: 'Approve?',
  detail: '# Plan',
  options: [{ label: 'Yes' }, { label: 'No' }],
  intent: { approve: 'Yes' },
}

function open(services = {}) {
  vi.stubEnv('BELFRY_HOME', resolve('/users/me/belfry'))
  onTestFinished(() => void vi.unstubAllEnvs())
  const state = {
    mode: 'workspace-write',
    calls: [{ name: 'bash', arguments: { command: 'make' } }] as any[],
    minutes: 0,
  }
  const dsh = createFakeHost({ sandboxPolicy: { resolve: () => ({ mode: state.mode }) }, ...services })
  const frames = createSignal<any>()
  const sent: any[] = []
  const link = {
    report() {},
    flush() {},
    sendRequestFrame: (frame: any) => void sent.push(frame),
    onRequestFrame: frames.on,
  }
  const settings: any = {
    get current() {
      return { waitForAnswerMinutes: state.minutes }
    },
  }
  const requests = createRequests(dsh.host, {
    link,
    settings,
    watch: { unfinishedCalls: () => state.calls, cwdOf: () => '/work' },
  })
  const detach = requests.attach(dsh.host)
  const agent = dsh.addAgent('s')

  /** Asks, with an answerer of DSH's that waits unless it is given a result. */
  async function ask(event: string, request: any, result: any = new Promise(() => {})) {
    const card = { withdrawn: false, result }
    const outcome = dsh.waterfall(event, Object.assign(request, { agent }), () => {
      request.signal?.addEventListener('abort', () => (card.withdrawn = true))
      return result
    })
    await nextTick()
    return { outcome, card, raised: sent.findLast(({ type }) => type === 'request')?.request }
  }
  function reply(request: { id: string }, given: object) {
    frames.emit({ type: 'answer', id: 1, request: request.id, reply: given, via: 'terminal' })
    return sent.at(-1).result
  }
  const approve = (result?: any, more = {}) =>
    ask('approval/request', { toolName: 'bash', callId: 'c', ...more }, result)
  return { dsh, state, sent, frames, agent, requests, detach, ask, approve, reply }
}

test('an answer counts once, takes DSH’s card away, and leaves the call’s own signal alone', async () => {
  const { approve, reply } = open()
  const { signal } = new AbortController()
  const { outcome, card, raised } = await approve(undefined, { signal })
  expect([reply({ id: 'ffffffff' }, { kind: 'allow' }), reply(raised, { kind: 'answer', choices: [] })]).toEqual([
    'gone',
    'refused',
  ])
  expect([reply(raised, { kind: 'reject' }), reply(raised, { kind: 'allow' })]).toEqual(['taken', 'gone'])
  expect([await outcome, card.withdrawn, signal.aborted]).toEqual(['rejected', true, false])
})

test('what a policy decides at once is never raised', async () => {
  const { approve, sent } = open()
  expect(await (await approve(Promise.resolve('rejected'))).outcome).toBe('rejected')
  expect(sent).toEqual([])
})

test.each([
  ['two calls share its id', 'unknownCall', ['ls', 'reboot']],
  ['its call is not found', 'unknownCall', []],
  ['its command is too long', 'tooLong', ['x '.repeat(20_000)]],
])('there is no Allow when %s', async (_, bar, commands) => {
  const { approve, reply, state } = open()
  state.calls = commands.map((command) => ({ name: 'bash', arguments: { command } }))
  const { raised } = await approve()
  expect(raised.bar).toBe(bar)
  expect([reply(raised, { kind: 'allow' }), reply(raised, { kind: 'reject' })]).toEqual(['refused', 'taken'])
})

test('shows where a command runs, an argument that it does not know, and a reason on one line', async () => {
  const { approve, state } = open()
  state.calls = [
    { name: 'bash', arguments: { command: 'make', workdir: '../other', env: { CC: 'x' }, description: 'd' } },
  ]
  const { raised } = await approve(undefined, { reason: 'escalate sandbox to workspace-write: a\nFolder: /' })
  expect(raised).toMatchObject({ text: 'make\nenv: {"CC":"x"}', folder: resolve('/other'), grants: 'workspace-write' })
  expect(raised.reason).not.toContain('\n')
})

test('a session whose sandbox has been lifted since it asked is not allowed, nor is its plan', async () => {
  const { approve, ask, reply, state } = open()
  const [approval, plan] = [await approve(), await ask('user-questions/request', { questions: [PLAN] })]
  state.mode = 'danger-full-access'
  expect(reply(approval.raised, { kind: 'allow' })).toBe('refused')
  expect(reply(plan.raised, { kind: 'answer', choices: [{ selected: [0] }] })).toBe('refused')
  expect(reply(plan.raised, { kind: 'answer', choices: [{ selected: [1] }] })).toBe('taken')
})

test('a newer DSH with nobody to ask waits, and gets the labels that the model wrote', async () => {
  const { ask, reply, state, sent } = open()
  state.minutes = 1
  const options = [{ label: 'API_TOKEN=first-secret' }, { label: 'API_TOKEN=other-secret' }]
  const questions = [
    { id: 'a', question: 'Which?', options },
    { id: 'b', question: 'What is the password?' },
  ]
  const nobody = Promise.reject(Object.assign(new Error('none'), { code: 'NO_PROVIDER' }))
  const { raised, outcome } = await ask('user-questions/request', { questions }, nobody)
  expect(raised.questions[0].options.map(({ label }: any) => label)).toEqual(['1. API_TOKEN=***', '2. API_TOKEN=***'])
  reply(raised, { kind: 'answer', choices: [{ selected: [1] }, { selected: [], custom: 'hunter2' }] })
  expect((await outcome).answers).toEqual([
    { id: 'a', selected: ['API_TOKEN=other-secret'] },
    { id: 'b', selected: [], custom: 'hunter2' },
  ])
  expect(JSON.stringify(sent)).not.toMatch(/hunter2|-secret/)
})

test('a fault of the plugin’s leaves the approval to DSH', async () => {
  const caught: string[] = []
  onTestFinished(catchWith((where) => caught.push(where)))
  const { approve, state, sent } = open()
  state.calls = [null]
  const dshAnswer = new Promise(
    (answer) =>
      void nextTick()
        .then(nextTick)
        .then(() => answer('allowed-once')),
  )
  const { outcome, card } = await approve(dshAnswer)
  expect([await outcome, card.withdrawn, sent, caught]).toEqual(['allowed-once', false, [], ['a request']])
})

test('a request outlives a reload, is raised again on a new connection, and ends with its turn', async () => {
  const { approve, dsh, requests, detach, frames, sent, agent, reply } = open()
  const { raised } = await approve()
  detach()
  requests.attach(dsh.host)
  frames.emit({ type: 'send-requests' })
  expect(sent.map(({ request }) => request)).toEqual([raised, raised])
  dsh.emit('agent/status', { agent, status: 'idle' })
  expect(sent.at(-1)).toMatchObject({ type: 'request-end', outcome: 'cancelled' })
  expect(reply(raised, { kind: 'allow' })).toBe('gone')
})

test('an older DSH’s question service is as it was once the plugin has gone', () => {
  class Questions {
    registerProvider() {}
    ask() {}
  }
  const userQuestions = new Questions()
  const { detach } = open({ userQuestions })
  expect(userQuestions.ask).not.toBe(Questions.prototype.ask)
  detach()
  expect(userQuestions.ask).toBe(Questions.prototype.ask)
})

test('a follow-up is refused by a subagent, and by a headless run that is about to exit', () => {
  const { dsh, frames, sent, agent } = open({ headlessStartup: {} })
  agent.steer = vi.fn()
  dsh.addAgent('child', { origin: 'subagent' })
  for (const session of ['s', 'child', 'other'])
    frames.emit({ type: 'tell', id: 1, session, text: 'Hi', via: 'terminal' })
  expect(sent.map(({ result }) => result)).toEqual(['exiting', 'subagent', 'unknownSession'])
  expect(agent.inbox.nextTurn).toEqual([])
})
