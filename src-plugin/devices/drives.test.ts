import { expect, test, vi } from 'vitest'
import { compileRule } from '#shared/rules/rule'
import { errored, exited, succeeded } from '../testing/fake-host'
import { observed } from '../testing/observed'
import { admissionOf } from './admission'

function rig() {
  const jobs = { states: [] as any[], changed() {}, kill: vi.fn() }
  const registry = {
    list: () => jobs.states,
    kill: jobs.kill,
    onJobsChanged: (look: any) => ((jobs.changed = look), () => {}),
  }
  const dsh = observed({ jobs: registry })
  const agent = dsh.addAgent('a')
  agent.startTurn()
  const { drives } = dsh.watch
  const hear = (state: string, cause = 'check') => {
    const stop = { state, cause, check: 'robot', reading: 'battery 8', at: Date.now(), sessions: ['a'] }
    drives.hear([{ id: 'arm', stop } as any])
  }
  function drive(more = {}) {
    const call: any = dsh.makeCall('bash', { command: 'armctl move 30', ...more }, { agent })
    expect(drives.admit(call, { interlocks: ['arm'] })).toBeUndefined()
    let end: any
    const result = dsh.waterfall('tools/execute', call, () => new Promise((resolve) => (end = resolve)))
    const finish = async (body: object) => (end(body), dsh.emit('tools/result', call, await result), result)
    return { signal: call.signal as AbortSignal, finish }
  }
  async function startJob() {
    jobs.states = [{ id: 'bash-1', status: 'running' }]
    await drive().finish(succeeded({ kind: 'background', jobId: 'bash-1' }))
  }
  function endJob(status: string) {
    jobs.states = [{ id: 'bash-1', status: 'stopping' }]
    if (status === 'killed') jobs.changed()
    jobs.states = [{ id: 'bash-1', status, detail: status === 'killed' ? 'signal: SIGTERM' : 'exit code: 0' }]
    jobs.changed()
  }
  const states = () => dsh.events('drive').map(({ state }) => state)
  return { dsh, agent, drives, jobs, hear, drive, startJob, endJob, states }
}

test('a call is reported before its body runs, every half minute, and at its end', async () => {
  const { drive, states } = rig()
  const call = drive()
  expect(states()).toEqual(['running'])
  await vi.advanceTimersByTimeAsync(31_000)
  await call.finish(exited(0))
  await vi.advanceTimersByTimeAsync(60_000)
  expect(states()).toEqual(['running', 'running', 'returned'])
})

test('a call that names a wider sandbox and never asks for it is followed all the same', async () => {
  const { drive, states } = rig()
  const wider = { sandbox_permissions: 'danger-full-access' }
  const slow = drive(wider)
  await vi.advanceTimersByTimeAsync(1000)
  expect(states()).toEqual(['running'])
  await slow.finish(exited(0))
  await drive(wider).finish(errored('it broke'))
  await vi.advanceTimersByTimeAsync(60_000)
  expect(states()).toEqual(['running', 'returned', 'running', 'returned'])
})

test('a cancelled call waits for the outcome of the stop, and gives it to the model once', async () => {
  const { drive, drives, hear, states, agent, dsh } = rig()
  const call = drive()
  drives.hear([{ id: 'arm' }])
  expect(call.signal.aborted).toBe(false)
  hear('stopping')
  expect(call.signal.aborted).toBe(true)
  expect(drives.admit({} as any, { interlocks: ['arm'] })?.refusal).toMatch(/did not run.*may still be moving/)
  const result = call.finish(errored('tool call aborted', 'ABORTED'))
  await vi.advanceTimersByTimeAsync(100)
  expect(states()).toEqual(['running', 'cancelled'])
  hear('stopped')
  expect((await result).content[0].text).toMatch(/cancelled this call.*has stopped.*"battery 8"/)
  expect(dsh.events('call')).toMatchObject([{ outcome: 'cancelled', code: 'DEVICE_CANCELLED' }])
  expect([drives.beforeStep(agent), agent.cancels]).toEqual([undefined, []])
})

test("a move that the model chose before it could read of a person's stop does not undo that", () => {
  const { drives, hear, agent } = rig()
  const refusal = () => drives.admit({ agent } as any, { interlocks: ['arm'] })?.refusal
  drives.beforeStep(agent)
  hear('stopped', 'check')
  expect(refusal()).toBeUndefined()
  hear('stopped', 'halt')
  expect([refusal(), refusal()]).toEqual(Array(2).fill(expect.stringMatching(/did not run.*a person asked/)))
  expect(drives.beforeStep(agent)?.text).toContain('a person asked')
  expect(refusal()).toBeUndefined()
})

test('a stop that Belfry has given up on shuts the interlock, and kills nothing', () => {
  const { drive, drives, hear } = rig()
  const call = drive()
  hear('notStopped')
  expect([call.signal.aborted, drives.admit({} as any, { interlocks: ['arm'] })?.rule]).toEqual([false, 'arm'])
})

test.each([
  ['check', 1],
  ['halt', 0],
])('an agent that waits for a job that was killed for a %s is woken %i times', async (cause, wakes) => {
  const { startJob, endJob, hear, jobs, agent, states } = rig()
  await startJob()
  agent.endTurn()
  hear('stopping', cause)
  expect(jobs.kill).toHaveBeenCalledWith('bash-1', agent, expect.any(String))
  endJob('killed')
  hear('stopped', cause)
  await vi.advanceTimersByTimeAsync(10)
  expect(states()).toEqual(['running', 'cancelled'])
  expect(agent.inbox.nextTurn).toHaveLength(wakes)
})

test('with the app gone, a paused agent is not cancelled until its driving job has ended', async () => {
  const { startJob, endJob, dsh, agent } = rig()
  await startJob()
  await dsh.watch.command('pause', 'a')
  void agent.step()
  dsh.app.answers = false
  await vi.advanceTimersByTimeAsync(300_000)
  expect(agent.cancels).toEqual([])
  endJob('completed')
  await vi.advanceTimersByTimeAsync(1000)
  expect(agent.cancels).toHaveLength(1)
})

test('what an allow rule lifts is not driving, and a person overrules only the checks that they were asked about', () => {
  const rule = (id: string, more: object) => compileRule({ id, pattern: 'x', ...more }, 0)
  const [asks, advises] = [
    rule('a', { unless: 'robot', action: 'ask' }),
    rule('b', { unless: 'door', action: 'advise' }),
  ]
  const checks = { readings: [] }
  expect(admissionOf([{ rule: asks, allowedBy: advises }, { rule: rule('c', {}) }], checks, false)).toBeUndefined()
  expect(admissionOf([{ rule: asks }, { rule: advises }], checks, true)).toEqual({
    interlocks: ['a', 'b'],
    despite: ['robot'],
  })
})
