import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { runProcess } from '#shared/node/subprocess'
import { withScratch } from '../e2e/support/scratch'
import type { Scratch } from '../e2e/support/scratch'
import { createProbes } from '../src-plugin/context/probe'
import { startOnFakeHost } from '../src-plugin/context/testing/services'
import { reading } from '../src-plugin/context/testing/situations'
import { createRepository } from './support/repository'
import { summarize, timeEach } from './support/stats'
import { printResults } from './support/table'
import type { Result } from './support/table'

const STEPS_IN_AN_HOUR = 360
const PROBE_ROUNDS = 60

/** A session that has had its first report, and whatever of the probe came too late for it. */
async function openSession(scratch: Scratch, folder: string, readings: object[], settings = {}) {
  const plugin = startOnFakeHost(scratch.belfryHome, settings)
  scratch.defer(plugin.stop)
  plugin.link.current = readings
  const session = plugin.addSession('bench', folder)
  await session.use('runtime_env')
  await session.step()
  return { ...session, link: plugin.link }
}

const tickingChecks = (tick: number) => [
  reading('computer', {
    kind: 'hardware',
    data: { cpu: { usagePercent: (tick * 37) % 100 }, uptimeSeconds: tick * 10 },
  }),
  reading('heartbeat', {
    kind: 'file',
    data: { exists: true, size: tick, mtimeMs: tick * 10_000, ageSeconds: tick % 5 },
  }),
  reading('robot', { data: { battery: 90 - tick / 20, tick } }),
]

async function healthyHour(scratch: Scratch, folder: string, language: string): Promise<Result> {
  const session = await openSession(scratch, folder, tickingChecks(0), { language })
  const realNow = Date.now
  const start = realNow()
  let bytes = 0
  for (let tick = 1; tick <= STEPS_IN_AN_HOUR; tick++) {
    Date.now = () => start + tick * 10_000
    session.link.current = tickingChecks(tick)
    await session.finishCall('bash')
    bytes += Buffer.byteLength((await session.step()) ?? '')
  }
  Date.now = realNow
  return { name: `Pushed in a healthy hour, ${language}`, value: bytes, unit: 'bytes', target: { atMost: 2800 } }
}

async function warmStep(scratch: Scratch, folder: string, checks: number): Promise<Result> {
  const readings = Array.from({ length: checks }, (_, index) => reading(`check-${index}`))
  const { p50 } = await timeEach((await openSession(scratch, folder, readings)).step, 2000)
  return { name: `Pre-step, warm, ${checks} checks, median`, value: p50, unit: 'ms', target: { atMost: 1 } }
}

/** Git waits for ever on an index that is a FIFO. */
async function stepWithHungProbe(scratch: Scratch): Promise<Result> {
  const folder = await createRepository(scratch, join(scratch.dir, 'hung'), 2)
  const session = await openSession(scratch, folder, [])
  await runProcess(['sh', '-c', 'rm .git/index && mkfifo .git/index'], { cwd: folder })
  const { max } = await timeEach(() => session.finishCall('bash').then(session.step), 10, 0)
  return { name: 'Pre-step, git hung, longest', value: max, unit: 'ms', target: { atMost: 150 } }
}

async function repeatProbe(scratch: Scratch, folder: string): Promise<Result> {
  const settings = { current: { probeSeconds: 30, watchFiles: undefined } }
  const probes = createProbes({ home: scratch.belfryHome, settings, env: scratch.env, now: Date.now })
  scratch.defer(probes.stop)
  const probe = probes.acquire(folder)
  const bare: number[] = []
  const probed: number[] = []
  const gitStatus = () => promisify(execFile)('git', ['status'], { cwd: folder, env: scratch.env })
  await probe.read()
  for (let round = 0; round < PROBE_ROUNDS; round++) {
    bare.push((await timeEach(gitStatus, 1, 0)).mean)
    probed.push((await timeEach(() => probe.read('folder'), 1, 0)).mean)
    if (!('counts' in (probe.environment().status?.value ?? {}))) throw new Error('The probe failed')
  }
  return {
    name: 'Repeat probe, 10,000 files, median',
    value: summarize(probed).p50,
    unit: 'ms',
    baseline: { name: 'git status', value: summarize(bare).p50 },
    target: { atMost: 1.5, of: 'ratio' },
  }
}

await withScratch(async (scratch) => {
  const large = await createRepository(scratch, join(scratch.dir, 'large'), 10_000)
  const small = await createRepository(scratch, join(scratch.dir, 'small'), 50)
  printResults([
    await healthyHour(scratch, small, 'en'),
    await healthyHour(scratch, small, 'zh-CN'),
    await warmStep(scratch, small, 3),
    await warmStep(scratch, small, 200),
    await repeatProbe(scratch, large),
    ...(process.platform === 'win32' ? [] : [await stepWithHungProbe(scratch)]),
  ])
})
