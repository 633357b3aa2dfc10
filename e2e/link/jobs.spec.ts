import { bash } from '../support/scripts'
import { test } from '../support/test'
import { expect, LINUX, poll, sessionOf, spooledEvents } from './support'

const job = (command: string) => bash(command, { run_in_background: true })
const waitFor = (number: number) => ({ tool: 'job_output', args: { job_id: `bash-${number}`, wait: true } })

const commandsIn = (events: any[]) =>
  events
    .filter(({ type, tool }) => type === 'call' && tool === 'bash')
    .map(({ summary, outcome, code = '' }) => `${summary}: ${outcome} ${code}`.trim())

test('background jobs count as they ended, and look-ups as answers', LINUX, async ({ dsh, belfry }) => {
  const run = await dsh.run([
    ...['sleep 0.2', 'exit 3', 'kill -KILL $$'].flatMap((command, index) => [job(command), waitFor(index + 1)]),
    job('sleep 100'),
    { tool: 'job_kill', args: { job_id: 'bash-4' } },
    waitFor(4),
    job('sleep 200'),
    bash('false && git diff --stat'),
    bash('type no-such-program'),
    bash('cd . && command -v no-such-program'),
  ])
  expect(run.code).toBe(0)
  const events = spooledEvents(belfry)
  expect(commandsIn(events)).toEqual([
    'sleep 0.2: ok',
    'exit 3: failed EXIT_3',
    'kill -KILL $$: failed SIGKILL',
    'sleep 100: cancelled JOB_STOPPED',
    'false && git diff --stat: failed EXIT_1',
    'type no-such-program: ok',
    'cd . && command -v no-such-program: ok',
    'sleep 200: cancelled JOB_STOPPED',
  ])
  expect(events.filter(({ type }) => type === 'caught')).toEqual([])
})

test('a job that ends after its turn counts then', LINUX, async ({ scratch, dsh, belfry }) => {
  const script = [job('until [ -e go ]; do sleep 0.05; done; exit 3'), { text: 'started' }]
  const [web] = await Promise.all([dsh.web(script), belfry.serve()])
  const session = await web.createSession()
  const view = () => poll(() => sessionOf(belfry, session.id))
  await session.prompt()
  await view().toMatchObject({
    status: 'background',
    inFlight: [{ job: true }],
    outcomes: { ok: 0 },
    control: { observationRate: 0 },
  })
  await scratch.write('workspace/go', '')
  await view().toMatchObject({
    inFlight: [],
    outcomes: { ok: 0, failed: 1 },
    control: { observationRate: 1, streak: 1 },
  })
})

test('the minimal preset’s shell is read, and a form that is unknown shows', LINUX, async ({ dsh, belfry }) => {
  const commands = ['true', '(exit 2)', 'cd gone && grep x y', 'exit 4', 'echo "[Process ended with status 2]"']
  const script = commands.map((command) => ({ tool: 'bash', args: { command } }))
  const [web] = await Promise.all([dsh.web(script), belfry.serve()])
  const session = await web.createSession({ agentPreset: 'minimal' })
  await session.prompt()
  await poll(() => sessionOf(belfry, session.id)).toMatchObject({
    outcomes: { ok: 1, failed: 3, cancelled: 1 },
    control: { observationRate: 0.8, streak: 3 },
  })
  expect((await belfry.cli(['doctor'])).stdout).toMatch(/note +The plugin could not tell how 1 call ended/)
})
