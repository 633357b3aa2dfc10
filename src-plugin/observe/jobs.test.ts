import { describe, expect, it } from 'vitest'
import { createSignal } from '#shared/signal'
import { succeeded } from '../testing/fake-host'
import { observed } from '../testing/observed'

/** DSH's job registry as rc.8 has it, as newer versions have it, and their session log alone. */
function withJobs(form: string) {
  const changed = createSignal<any>()
  const states = new Map<string, any>()
  let listeners = 0
  const subscribe = (listener: any) => {
    const stop = changed.on(listener)
    listeners++
    return () => void (listeners--, stop())
  }
  const registries = {
    snapshots: { list: (owner: any) => (owner.id === 's' ? [...states.values()] : []), onJobsChanged: subscribe },
    events: {
      list: (owner: any) => (owner === 's' ? [...states.values()] : []),
      events: { subscribe: (_filter: object, listener: any) => subscribe(listener) },
    },
  }
  const dsh = observed({ jobs: registries[form] })
  const agent = dsh.addAgent('s')
  function set(status: string, detail?: string, cause = 'producer') {
    const job = { id: 'bash-1', status, detail }
    states.set(job.id, job)
    if (form !== 'log') changed.emit(status === 'stopping' ? { type: status, job } : { type: 'settled', job, cause })
    else if (status !== 'stopping') agent.log('job/settled', { jobId: job.id, status, detail, cause })
  }
  async function run(kind: string, command = 'make') {
    const running = dsh.start('bash', { command }, { agent })
    dsh.flush()
    await running.finish(succeeded({ kind, jobId: 'bash-1' }))
  }
  return { ...dsh, agent, set, run, listeners: () => listeners }
}

describe.each(['snapshots', 'events', 'log'])('a job that is known by %s', (form) => {
  it.each([
    ['make', 'completed', 'exit code: 0', 'ok', undefined],
    ['make', 'completed', 'exit code: 3', 'failed', 'EXIT_3'],
    ['grep x y', 'completed', 'exit code: 1', 'ok', undefined],
    [
      'make',
      'completed',
      'exit code: 1; [sandbox: file access denied under read-only mode]',
      'blocked',
      'SANDBOX_DENIED',
    ],
    ['make', 'killed', 'signal: SIGKILL', 'failed', 'SIGKILL'],
    ['make', 'failed', 'spawn failed', 'failed', 'JOB_FAILED'],
    ['make', 'completed', 'returned 3', 'cancelled', 'unread-result'],
  ])('counts once, at its end: %s, %s, %s', async (command, status, detail, outcome, code) => {
    const { run, set, events, finished, listeners } = withJobs(form)
    await run('promoted', command)
    expect(events('call', 'call-start').at(-1)).toMatchObject({ type: 'call-start', call: 1, job: true })
    set(status, detail)
    set(status, detail)
    expect(events('call')).toMatchObject([{ call: 1, summary: command, outcome, code, latencyMs: undefined }])
    expect(finished).toMatchObject([{ unknown: true }, { jobEnded: true }])
    expect(listeners()).toBe(0)
  })

  it.each([
    ['background', 'cancelled'],
    ['promoted', 'timedOut'],
  ])('and is %s counts as %s when it is stopped, or its session ends', async (kind, outcome) => {
    const [killed, left] = [withJobs(form), withJobs(form)]
    for (const { run } of [killed, left]) await run(kind)
    killed.set('stopping')
    killed.set('killed', 'signal: SIGTERM', 'kill')
    left.agent.dispose()
    expect([...killed.events('call'), ...left.events('call')]).toMatchObject([{ outcome }, { outcome }])
  })
})

it.each(['snapshots', 'events'])('by %s, an end before the result or during a reload is not missed', async (form) => {
  const early = withJobs(form)
  early.set('completed', 'exit code: 3')
  await early.run('background')
  const reloaded = withJobs(form)
  await reloaded.run('background')
  reloaded.detach()
  reloaded.set('completed', 'exit code: 3')
  reloaded.watch.attach(reloaded.host)
  expect([...early.events('call'), ...reloaded.events('call')]).toMatchObject([{ code: 'EXIT_3' }, { code: 'EXIT_3' }])
})
