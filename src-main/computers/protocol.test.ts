import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { fullId, splitId } from '#shared/computer-ids'
import { VERSION } from '#shared/version'
import { LISTS, MAX_FRAME_BYTES, MAX_ROWS, RELAY_MARK } from '#shared/wire/relay'
import { checkView } from '../alerts/testing/simulation'
import { openFeed } from './far/feed'
import { encodeFrame } from './lines'
import { faultOfExit } from './near/fault'
import { forward } from './near/forward'
import { openLine } from './near/line'
import { Mirror } from './near/mirror'
import { relayCommand } from './near/ssh-way'
import { compareVersions } from './versions'

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }))
afterEach(() => void vi.useRealTimers())

const HELLO = { type: 'hello', oldest: 1, newest: 1, version: '1.0.0', hostname: '机房', hub: 'h', now: 1 }
const SUMMARY = { overall: 'ok', headline: 'All is well', problems: [], cautions: [], healthy: true }
const READING = { observedAt: 9e6, since: 9e6, durationMs: 1, data: { at: 5 } }
const check = (id: string, more = {}) => ({
  ...checkView(id),
  ...READING,
  source: 'user',
  target: '',
  running: false,
  expectations: [],
  recent: [],
  ...more,
})
const REQUEST = {
  id: 'a1',
  session: 's',
  sessionTitle: null,
  kind: 'approval',
  tool: 'bash',
  text: 'ls\n\u001b[2J',
  folder: '/w',
  reason: null,
  grants: null,
  options: ['allow', 'reject'],
  questions: [],
  since: 9e6,
  expiresAt: null,
  cannotAllow: null,
  link: 'file:///etc/passwd',
  ending: null,
}
const turn = () => new Promise((resolve) => setImmediate(resolve))

function lineWith(greeting: object | null = HELLO) {
  const pipe = {
    input: new PassThrough(),
    output: new PassThrough(),
    errors: new PassThrough(),
    ended: new Promise<null>(() => {}),
    close() {},
  }
  const seen = { frames: [] as any[], end: undefined as string | undefined }
  const take = (frame: object) => void seen.frames.push(frame)
  openLine(pipe, {
    hasOwnCommand: false,
    secrets: [],
    onHello: take,
    onFrame: take,
    onEnd: ({ kind }) => (seen.end = kind),
  })
  if (greeting) pipe.output.write(RELAY_MARK + encodeFrame(greeting))
  return { seen, output: pipe.output, say: (bytes: string | Buffer) => (pipe.output.write(bytes), turn()) }
}

test('frames survive any noise before them, any chunks, and a shell that rewrites line ends', async () => {
  const property = fc.asyncProperty(
    fc.uint8Array(),
    fc.string({ unit: 'grapheme' }),
    fc.integer({ min: 1, max: 50 }),
    async (noise, error, size) => {
      const { seen, output } = lineWith(null)
      const frames = [HELLO, { type: 'reply', id: 1, error }]
      const text =
        RELAY_MARK +
        [frames[0]!, { type: 'later' }, frames[1]!].map(encodeFrame).join('\ufeffwarning\n').replaceAll('\n', '\r\n')
      const bytes = Buffer.concat([noise, Buffer.from(text)])
      for (let at = 0; at < bytes.length; at += size) output.write(bytes.subarray(at, at + size))
      await turn()
      expect(seen).toEqual({ frames, end: undefined })
    },
  )
  await fc.assert(property, { seed: 19, numRuns: 50 })
})

test.each([
  ['is too long', () => Buffer.alloc(MAX_FRAME_BYTES + 1, 'x')],
  ['is not JSON', () => '{"type":\n'],
  ['is too deep', () => `{"type":"reply","id":1,"result":${'['.repeat(50_000)}${']'.repeat(50_000)}}\n`],
  ['names a time that no date has', () => '{"type":"beat","now":9e15}\n'],
  ['is malformed', () => '{"type":"beat","now":"soon"}\n'],
])('a line that %s ends the connection', async (_what, bytes) => {
  const { seen, say } = lineWith()
  await say(bytes())
  expect(seen).toEqual({ frames: [HELLO], end: 'garbled' })
})

test('a call from the far side is not heard, a flood is read slowly, and silence is a loss', async () => {
  const { seen, say, output } = lineWith()
  await say(encodeFrame({ type: 'call', id: 1, method: 'app.quit' }))
  expect(seen.frames).toEqual([HELLO])
  await say('\n'.repeat(20_000))
  expect(output.isPaused()).toBe(true)
  vi.advanceTimersByTime(9900)
  await turn()
  expect([output.isPaused(), seen.end]).toEqual([false, undefined])
  vi.advanceTimersByTime(100)
  await turn()
  expect(seen.end).toBe('silent')
})

test('each side of a mismatch is named', async () => {
  const lines = [
    lineWith({ ...HELLO, oldest: 2, newest: 3 }),
    lineWith({ ...HELLO, oldest: 0, newest: 0 }),
    lineWith({ ...HELLO, newest: 9 }),
  ]
  await turn()
  expect(lines.map(({ seen }) => seen.end)).toEqual(['tooNew', 'tooOld', undefined])
  const update = (there: string) => compareVersions('build', there, 'en', '0.10.0').update
  expect(['0.9.0', '0.10.0-rc.1', '0.10.0', '0.10.1-rc.1'].map(update)).toEqual(['there', 'there', null, 'here'])

  const link: any = {
    row: { id: 'build' },
    state: 'connected',
    hello: { version: '99.0.0' },
    mirror: new Mirror('build'),
    call: async () => REQUEST,
  }
  const ask = (method: any) => forward(link, method, {}, { language: 'en' } as never)
  await expect(ask('history.timeline')).rejects.toThrow('Update Belfry on this computer')
  expect(await ask('requests.answer')).toMatchObject({ id: 'a1', computer: 'build', link: null })
})

test("answers that are shown among this computer's rows are checked, and a history is put on its clock", async () => {
  const mirror = new Mirror('build')
  mirror.clock.note(9e6, 8e6)
  const link = { row: { id: 'build' }, state: 'connected', hello: { version: VERSION }, mirror }
  const given = (method: any, answer: unknown) =>
    forward({ ...link, call: async () => answer } as never, method, {}, { language: 'en' } as never)
  for (const nonsense of [
    null,
    'text',
    {},
    [{ folder: 1 }],
    { items: [{ id: 's', title: {} }], next: null, checks: [{ key: 'k' }] },
  ])
    for (const method of ['history.sessions', 'history.checks', 'activity.folders', 'checks.workspaces'])
      await expect(given(method, nonsense)).rejects.toThrow('The answer from build could not be read')

  const past = (at: number) => ({
    stepMs: 60_000,
    checks: [
      { key: 'k', uptime: 1, fields: { volts: [12] }, recent: [{ at, state: 'ok', durationMs: 1, reason: null }] },
    ],
  })
  expect(await given('history.checks', past(9e6))).toEqual(past(8e6))
  const workspaces = [{ folder: '/w', checks: [{ definition: { expect: { at: 5 } } }] }]
  expect(await given('checks.workspaces', workspaces)).toEqual(workspaces)
})

test.each([
  [127, 'zsh:1: command not found: belfry', 'notInstalled'],
  [1, "'belfry' is not recognized as an internal or external command", 'notInstalled'],
  [1, "'belfry' 不是内部或外部命令，也不是可运行的程序", 'notInstalled'],
  [1, 'belfry.ps1 cannot be loaded. + CategoryInfo : SecurityError: (:) [], PSSecurityException', 'notOnPath'],
  [1, "error: unknown command 'relay'", 'tooOld'],
  [1, "SyntaxError: Unexpected token '?'", 'noNode'],
  [1, 'This account is currently not available.', 'ended'],
])('exit %i with "%s" is %s', (code, said, kind) => {
  expect(faultOfExit(code, said, false).kind).toBe(kind)
})

test('a command that only names the program gets its verb', () => {
  const given = [undefined, '/opt/belfry', ['node', 'C:\\b\\cli.js'], 'sudo -u ci belfry relay', './my-belfry']
  expect(given.map(relayCommand)).toEqual([
    'belfry relay',
    '/opt/belfry relay',
    ['node', 'C:\\b\\cli.js', 'relay'],
    ...given.slice(3),
  ])
})

function mirrored(lists: Record<string, any[]>) {
  const mirror = new Mirror('build')
  const sent: any[] = []
  const read = Object.fromEntries(LISTS.map((list) => [list, () => lists[list] ?? []]))
  const feed = openFeed({ ...read, summary: () => SUMMARY } as never, (frame) => {
    sent.push(frame)
    mirror.take(JSON.parse(encodeFrame(frame)))
  })
  feed.catchUp()
  return { mirror, feed, sent }
}

test('rows are data: no link, no name of their own choosing, no control character, and times on this clock', () => {
  const { mirror } = mirrored({
    requests: [
      { ...REQUEST, computer: null, lost: false },
      { ...REQUEST, id: 'b2', options: 'allow' },
    ],
    checks: [check('a', { state: 'splendid' })],
  })
  mirror.clock.note(5e6, 1e6)
  expect(mirror.rows('requests')).toEqual([
    { ...REQUEST, text: 'ls\n\\u001b[2J', link: null, since: 5e6, computer: 'build' },
  ])
  expect(mirror.rows('checks')).toMatchObject([{ state: 'unknown', observedAt: 5e6, data: { at: 5 } }])
  expect([mirror.isWhole, mirror.leftOut]).toEqual([true, 1])
  const keys = Array.from({ length: MAX_ROWS.requests + 1 }, String)
  expect(() => mirror.take({ type: 'view', lists: { requests: { keys, rows: [], omitted: 0 } } })).toThrow('Too many')
})

test('of more checks than fit, the failing one is kept and the rest are counted', () => {
  const checks = Array.from({ length: MAX_ROWS.checks + 5 }, (_, index) => check(`c${index}`))
  const { mirror } = mirrored({ checks: [...checks, check('last', { state: 'failing' })] })
  expect([mirror.rows('checks').at(-1)?.id, mirror.leftOut]).toEqual(['last', 6])
})

test('ticking checks send nothing until someone looks, and a change of state is sent unasked', () => {
  const lists = { checks: [check('a'), check('b')] }
  const { mirror, feed, sent } = mirrored(lists)
  function tick(more = {}) {
    lists.checks[0] = check('a', { observedAt: lists.checks[0]!.observedAt + 1000, ...more })
    feed.onTopics(['checks', 'app'])
    vi.advanceTimersByTime(1000)
  }
  for (let second = 0; second < 60; second++) tick()
  expect(sent).toHaveLength(1)
  feed.look(['checks'])
  vi.advanceTimersByTime(1000)
  expect(mirror.rows('checks')[0]?.observedAt).toBe(9e6 + 60_000)
  expect(sent[1].lists.checks.rows).toHaveLength(1)
  tick()
  expect(sent).toHaveLength(2)
  tick({ state: 'failing' })
  expect(mirror.rows('checks').map(({ state }) => state)).toEqual(['failing', 'ok'])
  feed.close()
})

test('no id of one computer can pass for that of another', () => {
  const id = fc.string({ unit: fc.constantFrom('a', '@', 'build') })
  const property = fc.property(id, fc.constantFrom('build', 'a', undefined), (own, computer) => {
    expect(splitId(fullId(own, computer))).toEqual({ id: own, computer })
  })
  fc.assert(property, { seed: 19 })
})
