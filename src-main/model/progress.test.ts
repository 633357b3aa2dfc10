import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sessionsMatching } from '#shared/find-session'
import { projectNamer } from '#shared/project-name'
import { closingWords, delegateLabel, endingLabel } from '#shared/progress-text'
import { LiveState } from './live-state'
import { priceList } from './pricing'

function family() {
  const state = new LiveState(priceList({ currency: 'USD', table: [] } as any))
  const instance = state.instance({ id: 'dsh', pid: 1, startedAt: 0, pluginVersion: '1' })
  let at = 0
  const view = (id = 'parent') => state.view(state.sessions.get(id)!)
  function send(...events: object[]) {
    const whole = events.map((event) => ({ at: ++at, session: 'parent', ...event }))
    state.apply(instance, whole as any, at)
    return view()
  }
  send({ type: 'session', cwd: '/', subagent: false }, START)
  send({ type: 'session', session: 'child', cwd: '/', subagent: true, parent: 'parent' })
  return { state, send, view }
}

const START = { type: 'turn-start', turn: 1 }
const END = { type: 'turn-end', turn: 1, reason: 'completed', durationMs: 1 }
const said = (text: string) => ({ type: 'message', text })
const todos = (done: number, current?: string) => ({ type: 'todos', done, total: 3, current, items: [] })
const call = (outcome: string, summary: string, tool = 'bash') => ({
  type: 'call',
  call: 1,
  outcome,
  tool,
  summary,
  bytesIn: 0,
  bytesOut: 0,
})
const INTERLOCKED = [
  { type: 'rule-hit', rule: 'arm', effect: 'denied', interlock: 'battery', tool: 'bash', summary: 'armctl move 10' },
  call('blocked', 'armctl move 10'),
]
const FAILED = call('failed', 'pytest')
const DENIED = call('blocked', '/etc/app.conf', 'write')

test.each([
  ['All 48 tests pass.', 'finished'],
  ['Done. Let me know if you need anything else!', 'finished'],
  ['Done. Is there anything else?', 'finished'],
  ['Why did it fail?\n\nThe cache was stale. Fixed.', 'finished'],
  ['It now reads `a?.b ? c : d`, see https://example.com/?', 'finished'],
  ['Users could not complete the form. That is fixed.', 'finished'],
  ['已完成。如有问题请告诉我。', 'finished'],
  ['修复了用户无法完成支付的问题。', 'finished'],
  ['The tests pass. **Shall I deploy?** 🚀', 'asked'],
  ['Which one do you want?\n\n1. Postgres\n2. SQLite', 'asked'],
  ['Please confirm the target host.', 'asked'],
  ['要继续部署吗', 'asked'],
  ['用哪个数据库？\n- Postgres\n- SQLite', 'asked'],
  ['请确认目标主机。', 'asked'],
  ['The battery is flat, so I cannot continue.', 'gaveUp'],
  ['电量不足，无法继续。', 'gaveUp'],
])('%j is %s', (text, ending) => expect(family().send(said(text), END).ending).toBe(ending))

test.each([
  ['an interlock', INTERLOCKED, 'gaveUp'],
  [
    'an interlock, then other work',
    [...INTERLOCKED, call('ok', 'armctl status'), call('ok', 'n.md', 'write')],
    'gaveUp',
  ],
  ['an interlock that let go', [...INTERLOCKED, call('ok', 'armctl move 12')], 'finished'],
  ['an interlock that let another move go', [...INTERLOCKED, call('ok', 'armctl move home')], 'finished'],
  ['a subagent’s interlock', INTERLOCKED.map((event) => ({ ...event, session: 'child' })), 'gaveUp'],
  ['an interlock that asked in vain', [{ ...INTERLOCKED[0], effect: 'asked' }, INTERLOCKED[1]!], 'gaveUp'],
  ['an interlock that asked, and let a job start', [{ ...INTERLOCKED[0], effect: 'asked' }], 'finished'],
  ['a refusal of a call that then ran and failed', [call('blocked', 'make'), call('failed', 'make')], 'finished'],
  ['a refusal, then every to-do done', [DENIED, todos(3)], 'finished'],
  ['every to-do done, then a refusal', [todos(3), DENIED], 'gaveUp'],
  ['an interlock, then every to-do done', [...INTERLOCKED, todos(3)], 'gaveUp'],
  ['a refusal, then a look', [DENIED, call('ok', 'a', 'read')], 'gaveUp'],
  [
    'a refusal, then another way',
    [DENIED, call('ok', 'app.conf', 'write'), said('I could not write there, so I used ./ instead.')],
    'finished',
  ],
  ['a refusal, then an admission', [DENIED, call('ok', 'ls'), said('没能写入配置。')], 'gaveUp'],
  ['a refusal, with work left', [todos(1), DENIED, call('ok', 'ls')], 'gaveUp'],
  ['a failure and an admission', [FAILED, said('Two tests still fail.')], 'gaveUp'],
  ['a failure, a look and an admission', [FAILED, call('ok', 'git diff'), said('The deploy is blocked.')], 'gaveUp'],
  ['a time-out and an admission', [call('timedOut', 'pip install x'), said('依赖装不上。')], 'gaveUp'],
  ['a failure that was mended', [FAILED, call('ok', 'pytest'), said('It failed to parse dates.')], 'finished'],
  ['a failure that was meant', [FAILED, said('The new test is failing, as expected.')], 'finished'],
  ['a failure beside the job', [FAILED, said('Done. I could not run the linter.')], 'finished'],
  ['a failure, then every to-do done', [FAILED, todos(3), said('One old test still fails.')], 'finished'],
  ['a failure in an earlier turn', [FAILED, END, START, said('It is stuck on a lock.')], 'finished'],
  ['a refusal and a question in an earlier turn', [...INTERLOCKED, said('Now what?'), END, START], 'finished'],
])('after %s', (_name, events, ending) => expect(family().send(...events, END).ending).toBe(ending))

test('an error, a stop, a limit, a death and open to-dos are never called finished', () => {
  const label = (...events: object[]) => {
    const view = family().send(said('Done.'), ...events)
    return [endingLabel(view.ending!, view.endingFacts, 'en'), closingWords(view, 'en'), view.yourTurn]
  }
  expect(label({ ...END, reason: 'error', error: { message: 'bad key' } })).toEqual(['Failed', 'bad key', true])
  expect(label({ ...END, reason: 'aborted' })).toEqual(['Stopped', 'Done.', false])
  expect(label({ ...END, reason: 'unfinished' })).toEqual(['Cut short', 'Done.', true])
  expect(label({ type: 'session-lost' })).toEqual(['Failed', null, true])
  expect(label(todos(1), END)).toEqual(['Ended with 2 to-dos left', 'Done.', true])
})

test('it is the person’s turn until they have seen that ending, and not while a subagent works', () => {
  const { state, send, view } = family()
  const child = (event: object) => ({ ...event, session: 'child' })
  send(child(START), child(call('failed', 'make')), child({ type: 'control', state: { stuck: true } }))
  const working = send(call('ok', 'ls'), END, child({ type: 'call-start', call: 2, tool: 'bash', summary: 'make' }))
  expect(working).toMatchObject({ yourTurn: false, outcomes: { ok: 1, failed: 1 } })
  expect(delegateLabel(working.delegate!, 'en')).toBe('Subagent: stuck · bash make')
  expect([send(child(END)).yourTurn, view('child').yourTurn]).toEqual([true, false])
  state.markSeen(['parent'])
  expect([view().yourTurn, send(START).ending, send(END).yourTurn]).toEqual([false, null, true])
})

test('a to-do keeps its time, and each session its own context', () => {
  const { send, view } = family()
  const { since } = send(todos(1, 'Test')).todos!
  expect(send(todos(1, 'Test')).todos).toEqual({ done: 1, total: 3, current: 'Test', since })
  expect([send(END, START).todos!.current, send(todos(3), END, START).todos]).toEqual([null, null])
  const usage = (used?: number) => ({
    type: 'usage',
    input: 9,
    cacheRead: 0,
    cacheWrite: 0,
    output: 0,
    context: used && { used, window: 100 },
  })
  send(usage(80), { ...usage(5), session: 'child' }, usage())
  expect([view().context!.used, view('child').context!.used]).toEqual([80, 5])
  expect(send({ type: 'compaction', used: 20 }).context).toEqual({ used: 20, window: 100, compactions: 1 })
  expect(send(usage(25)).context).toEqual({ used: 25, window: 100, compactions: 1 })
})

test('a session is found by any part of its id or title', () => {
  const sessions = [
    { id: 'session-ab12', title: 'Fix the Lidar', subagent: false },
    { id: 'session-ab34', title: 'Fix', subagent: false },
    { id: 'session-ab', title: '调校里程计', subagent: false },
    { id: 'cd56', title: 'Read the lidar manual', subagent: true },
  ]
  const found = (part: string) => sessionsMatching(sessions, part).map((session) => sessions.indexOf(session))
  const parts = ['b34', 'LIDAR', '里程', 'fix', 'fi', 'session-ab', 'manual', ' ', 'zz']
  expect(parts.map(found)).toEqual([[1], [0], [2], [1], [0, 1], [2], [3], [], []])
})

test('folders get the shortest names that tell them apart', () => {
  const folders = [
    '/a/x/alpha',
    '/b/x/alpha',
    '/y/alpha',
    '/alpha',
    '/y/beta/',
    'D:\\arm\\src',
    'd:\\ARM\\src',
    'E:\\arm\\src',
  ]
  const names = ['a/x/alpha', 'b/x/alpha', 'y/alpha', '/alpha', 'beta', 'D:\\arm\\src', 'ARM\\src', 'E:\\arm\\src']
  expect(folders.map(projectNamer(folders))).toEqual(names)
  const folder = fc.array(fc.constantFrom('a', 'b'), { maxLength: 4 }).map((parts) => `/${parts.join('/')}`)
  const areDistinct = (all: string[]) => new Set(all.map(projectNamer(all))).size === all.length
  fc.assert(fc.property(fc.uniqueArray(folder), areDistinct), { seed: 1 })
})
