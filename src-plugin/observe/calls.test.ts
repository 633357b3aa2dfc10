import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { errored, exited, succeeded } from '../testing/fake-host'
import { observed } from '../testing/observed'

const DENIED = { sandbox: { denied: true } }
const RESET = 'The persistent bash shell was reset; the next bash call starts from the workspace.'

describe.each(['bash', 'pwsh'])('a %s command', (shell) => {
  it.each([
    ['make', exited(0), 'ok'],
    ['make', exited(2, 'no rule'), 'failed', 'EXIT_2'],
    ['make', exited(1), 'failed', 'EXIT_1'],
    ['make', exited(null, '', { signal: 'SIGKILL' }), 'failed', 'SIGKILL'],
    ['app.exe', exited(-1073741819), 'failed', 'EXIT_-1073741819'],
    ['cat x | grep -q "a;b" 2>&1 # look', exited(1), 'ok'],
    ['cd src && LC_ALL=C /usr/bin/rg x\n', exited(1), 'ok'],
    ['& "C:\\Program Files\\rg.exe" x', exited(1, '\r\n'), 'ok'],
    ['[ -f x ]', exited(1), 'ok'],
    ['git diff --exit-code', exited(1), 'ok'],
    ['git -C src --no-pager grep x', exited(1), 'ok'],
    ['grep x $(find . -name "*.c")', exited(1), 'ok'],
    ['ssh robot "grep x log"', exited(1), 'ok'],
    ['make $(grep x y)', exited(1), 'failed', 'EXIT_1'],
    ['grep x y', exited(2), 'failed', 'EXIT_2'],
    ['grep x y', exited(1, 'grep: bad'), 'failed', 'EXIT_1'],
    ['grep x y; make', exited(1), 'failed', 'EXIT_1'],
    ['npm test', exited(1), 'failed', 'EXIT_1'],
    ['echo "a | grep b" | node', exited(1), 'failed', 'EXIT_1'],
    ['touch /x', exited(1, 'Permission denied', DENIED), 'blocked', 'SANDBOX_DENIED'],
    ['cd x && timeout 5 ssh pi ls', exited(255, 'Permission denied', DENIED), 'failed', 'EXIT_255'],
    ['sudo bash -c "ls /x"', exited(1, 'Permission denied', DENIED), 'failed', 'EXIT_1'],
    ['cp x /etc/ssh', exited(1, 'Permission denied', DENIED), 'blocked', 'SANDBOX_DENIED'],
    ['sudo ls', exited(1, 'Permission denied', DENIED), 'failed', 'EXIT_1'],
    ['sleep 9', exited(null, '', { timedOut: true }), 'timedOut', 'TIMEOUT'],
    ['sleep 9', exited(null, '', { aborted: true }), 'cancelled', 'ABORTED'],
    ['make', succeeded('oops\n[exit code: 2]'), 'failed', 'EXIT_2'],
    ['make', succeeded('Your command timed out after 300 seconds'), 'timedOut', 'TIMEOUT'],
    ['make', succeeded('built'), 'ok'],
    ['make', succeeded('[exit code: 2]\n[Command finished with exit code 0]'), 'ok'],
    ['make', succeeded('oops\n[Command finished with exit code 2]'), 'failed', 'EXIT_2'],
    ['which x', succeeded('[Command finished with exit code 1]'), 'ok'],
    ['exit 3', succeeded(`exit\n[shell exited: code 3]\n${RESET}`), 'failed', 'EXIT_3'],
    ['make', succeeded(`[shell killed by signal: SIGKILL]\n${RESET}`), 'failed', 'SIGKILL'],
    ['make', exited(null, '', { signal: 'SIGTERM', stopped: 'by the user' }), 'cancelled', 'ABORTED'],
  ])('%j (%#)', async (command, result, outcome, code = undefined) => {
    const { start, events } = observed()
    await start(shell, { command }).finish(result)
    expect(events('call')).toMatchObject([{ outcome, code, inferred: outcome === 'blocked' || undefined }])
    expect(events('call')[0].latencyMs).toBe(0)
  })

  it.each([
    [succeeded('oops\n[Process ended with status 2]')],
    [succeeded(`[shell exited]\n${RESET}`)],
    [succeeded({ kind: 'detached' })],
    [succeeded({ kind: 'promoted' })],
    [succeeded({ kind: 'foreground', status: 2 })],
    [succeeded({ kind: 'foreground', exitCode: '2' })],
    [succeeded(null)],
  ])('whose result has an unknown form is no success (%#)', async (result) => {
    const { start, events, finished } = observed()
    await start(shell, { command: 'make' }).finish(result)
    expect(events('call')).toMatchObject([{ outcome: 'cancelled', code: 'unread-result' }])
    expect(finished).toMatchObject([{ unknown: true, byPerson: false }])
  })
})

it('takes no silence for success from a shell that states every exit code', async () => {
  const { start, addAgent, events } = observed()
  const agent = addAgent('s')
  for (const text of ['[Command finished with exit code 0]', 'Password:'])
    await start('bash', { command: 'x' }, { agent }).finish(succeeded(text))
  expect(events('call').map(({ outcome }) => outcome)).toEqual(['ok', 'cancelled'])
})

it.each([
  [{ status: 'completed' }, false, 'ok'],
  [{ status: 'failed', code: 'FS_STALE_VERSION', message: 'changed' }, false, 'failed'],
  [{ status: 'failed', code: 'FS_SANDBOX_DENIED' }, false, 'blocked'],
  [{ status: 'unknown' }, false, 'failed'],
  [{ status: 'skipped' }, true, 'cancelled'],
])('a patch is named by its files, and is as good as its last operation: %j', async (last, cancelled, outcome) => {
  const { start, events } = observed()
  const input =
    '*** Begin Patch\n*** Update File: a b.c\r\n@@\n-x\n+*** Add File: text\n*** Delete File: d.c\n*** End Patch'
  const operations = [{ status: 'completed' }, last]
  await start('apply_patch', { input }).finish(succeeded({ phase: 'commit', cancelled, operations }))
  expect(events('call')).toMatchObject([{ outcome, summary: 'a b.c, d.c' }])
})

it.each([
  ['FS_SANDBOX_DENIED', 'blocked'],
  ['FS_NOT_FOUND', 'failed'],
  ['FS_NOT_OBSERVED', 'failed'],
  ['FS_PERMISSION_DENIED', 'failed'],
  ['TOOL_TIMEOUT', 'timedOut'],
  ['ABORTED', 'cancelled'],
  ['ASK_ABORTED', 'cancelled'],
  ['APPROVAL_CANCELLED', 'cancelled'],
  ['APPROVAL_REJECTED', 'blocked'],
  ['APPROVAL_UNAVAILABLE', 'blocked'],
  ['UNKNOWN_TOOL', 'failed'],
  ['INVALID_ARGS', 'failed'],
  ['INVALID_TOOL_OUTPUT', 'failed'],
  [undefined, 'failed'],
])('an error with code %s is %s, whatever its text says', async (code, outcome) => {
  const { start, events } = observed()
  await start('read', { file_path: 'cancel.ts' }).finish(errored('timeout in cancel.ts: denied', code))
  expect(events('call')).toMatchObject([{ outcome, summary: 'cancel.ts', session: undefined }])
})

it.each([
  [undefined, 'blocked'],
  ['A_POLICY_OF_ITS_OWN', 'blocked'],
  ['UNKNOWN_TOOL', 'failed'],
  ['ABORTED_BEFORE_DISPATCH', 'cancelled'],
])('a call that is never dispatched, with code %s, is %s', (code, outcome) => {
  const { emit, makeCall, events } = observed()
  emit('tools/result', makeCall('bash', { command: 'x' }), errored('no: timeout', code))
  expect(events('call')).toMatchObject([{ outcome, latencyMs: undefined }])
})

it('tells a block after the body from a listener that threw', async () => {
  const { start, events } = observed()
  const block = { isError: true, error: { message: 'not that' }, content: [{ type: 'text', text: 'not that' }] }
  for (const result of [block, errored('broke')]) {
    const running = start('write', {})
    await running.end(succeeded())
    running.publish(result)
  }
  expect(events('call').map(({ outcome }) => outcome)).toEqual(['blocked', 'failed'])
})

it('times overlapping calls by their bodies, through a jump of the clock', async () => {
  const { start, events } = observed()
  const [slow, quick] = [start('read', {}), start('read', {})]
  vi.advanceTimersByTime(50)
  await quick.end(succeeded())
  vi.setSystemTime(Date.now() - 3_600_000)
  vi.advanceTimersByTime(450)
  await slow.finish(succeeded())
  quick.publish(succeeded())
  expect(events('call').map(({ latencyMs }) => latencyMs)).toEqual([500, 50])
})

it('leaves a sleep out of a latency, and keeps a long call whole', async () => {
  const { start, events } = observed()
  const running = start('bash', {})
  vi.advanceTimersByTime(90_000)
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 8 * 3_600_000)
  await running.finish(exited(0))
  expect(events('call')[0].latencyMs).toBe(90_000)
})

it('counts UTF-8 bytes, and reports no secret and no content', async () => {
  const { start, events, finished } = observed()
  await start('write', { content: '中'.repeat(1000) }).finish(succeeded('', '文'.repeat(1000)))
  await start('bash', { command: 'API_KEY=hunter2 run' }).finish(exited(1, 'start\nbad http://me:hunter2@db\n'))
  expect(events('call')).toMatchObject([
    { bytesIn: 3000, bytesOut: 3000, summary: '' },
    { summary: 'API_KEY=*** run', error: 'start bad http://me:***@db' },
  ])
  expect(finished[1]).toMatchObject({ exitCode: 1, resultTexts: ['done'], byPerson: false })
})

describe('an approval', () => {
  async function ask(waitMs, outcome, result) {
    const { start, addAgent, events, finished } = observed()
    const agent = addAgent('s')
    const running = start('bash', { command: 'reboot' }, { agent })
    agent.log('approval/asked', { id: 'a', toolName: 'bash', callId: running.call.callId })
    if (waitMs) vi.advanceTimersByTime(waitMs)
    agent.log('approval/decided', { id: 'a', outcome })
    vi.advanceTimersByTime(700)
    await running.finish(result)
    return { ...finished[0].event, byPerson: finished[0].byPerson, waits: events('wait-start', 'wait-end') }
  }

  it('rejected after 40 s is blocked, with no latency', async () => {
    const waits = [{ kind: 'approval', tool: 'bash', summary: 'reboot' }, { type: 'wait-end' }]
    expect(await ask(40_000, 'rejected', errored('no'))).toMatchObject({
      outcome: 'blocked',
      latencyMs: undefined,
      byPerson: true,
      waits,
    })
  })
  it('granted after 40 s is left out of the latency', async () => {
    expect(await ask(40_000, 'allowed-once', exited(0))).toMatchObject({ outcome: 'ok', latencyMs: 700 })
  })
  it.each(['rejected', 'unavailable'])('%s at once is no wait and no person', async (outcome) => {
    expect(await ask(0, outcome, errored('no'))).toMatchObject({ outcome: 'blocked', byPerson: false, waits: [] })
  })
})

it('takes a plan that is sent back for a person’s refusal', async () => {
  const { start, addAgent, finished } = observed()
  const running = start('exit_plan_mode', {}, { agent: addAgent('s') })
  vi.advanceTimersByTime(5000)
  await running.finish(errored('The user chose to keep planning'))
  expect(finished).toMatchObject([{ byPerson: true, event: { outcome: 'blocked' } }])
})

it('sees a question once, by its tool or by the hook of a newer host', async () => {
  const { start, addAgent, waterfall, events } = observed()
  const agent = addAgent('s')
  const questions = [{ question: 'Which arm?' }]
  for (const tool of ['ask_user_question', 'deploy']) {
    const running = start(tool, { questions }, { agent })
    const answer = waterfall(
      'user-questions/request',
      { agent, questions },
      () => new Promise((resolve) => setTimeout(resolve, 9000, 'left')),
    )
    await vi.advanceTimersByTimeAsync(9020)
    expect(await answer).toBe('left')
    await running.finish(succeeded())
  }
  expect(events('wait-start')).toMatchObject([{ kind: 'question', summary: 'Which arm?' }, { tool: 'deploy' }])
  expect(events('wait-end')).toHaveLength(2)
  expect(events('call').map(({ latencyMs }) => latencyMs)).toEqual([undefined, 20])
})

it.each([{ source: { callId: 'q' } }, { role: 'tool', toolCallId: 'q', isError: true }])(
  'counts the queued sibling of a cancelled call from the log (%j)',
  (message) => {
    const { addAgent, events } = observed()
    const agent = addAgent('s')
    agent.log('tool/call', { callId: 'q', name: 'bash', arguments: '{"command":"ls"}' })
    // Compaction writes a result again when it prunes it.
    for (let times = 0; times < 2; times++)
      agent.log('tool/result', { message, error: { code: 'ABORTED_BEFORE_DISPATCH' } })
    expect(events('call')).toMatchObject([{ outcome: 'cancelled', summary: 'ls', session: 's' }])
  },
)

it('counts a subagent call only when its child made none, and a background start always', async () => {
  const { start, addAgent, events } = observed()
  const agent = addAgent('s')
  const calls = ['busy', 'idle', 'background'].map((description) => start('subagent', { description }, { agent }))
  const children = calls.map((_, index) => addAgent(`child-${index}`, { origin: 'subagent', parentSession: 's' }))
  for (const child of [children[0], children[2]])
    await start('read', { path: 'leaf' }, { agent: child }).finish(succeeded())
  for (const [index, kind] of ['foreground', 'foreground', 'continuable'].entries())
    await calls[index].finish(succeeded({ kind }))
  expect(events('call').map(({ summary }) => summary)).toEqual(['leaf', 'leaf', 'idle', 'background'])
})

it('gives each leaf one outcome and closes every start, in any interleaving', async () => {
  const action = fc.tuple(fc.constantFrom('start', 'nest', 'finish', 'flush', 'refuse'), fc.nat(20))
  const { start, emit, makeCall, addAgent, events, flush } = observed()
  let run = 0
  const property = fc.asyncProperty(fc.array(action, { maxLength: 30 }), async (actions) => {
    const agent = addAgent(`s${++run}`)
    const open = []
    const leaves = new Set()
    for (const [kind, pick] of actions) {
      const chosen = open[pick % open.length]
      if (kind === 'flush') flush()
      else if (kind === 'finish') await open.splice(open.indexOf(chosen), 1)[0]?.finish(succeeded())
      else {
        const more = { agent, parent: kind === 'start' ? undefined : chosen?.call.token }
        leaves.delete(more.parent)
        const running = kind === 'refuse' ? { call: makeCall('t', {}, more) } : start('t', {}, more)
        leaves.add(running.call.token)
        if (kind === 'refuse') emit('tools/result', running.call, errored('no'))
        else open.push(running)
      }
    }
    agent.dispose()
    for (const late of open) await late.finish(succeeded())
    const numbers = (...types) => events(...types).flatMap(({ session, call }) => (session === agent.id ? [call] : []))
    expect(new Set(numbers('call')).size).toBe(leaves.size)
    expect(numbers('call')).toHaveLength(leaves.size)
    expect(numbers('call', 'call-delegated')).toEqual(expect.arrayContaining(numbers('call-start')))
  })
  await fc.assert(property, { seed: 1, numRuns: 150 })
})
