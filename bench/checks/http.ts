import { Agent, get } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { createBelfry } from '../../e2e/support/belfry'
import { freePort } from '../../e2e/support/http'
import { startProcess } from '../../e2e/support/process'
import { withScratch } from '../../e2e/support/scratch'
import type { Scratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { provideDaemon } from '../../scripts/test-tools/daemons'
import { TICK_MS } from '../../src-main/checks/schedule/timetable'
import { summarize } from '../support/stats'
import { usageDuring } from '../support/usage'

const INTERVAL_MS = 5000

export interface Load {
  checks: number
  /** One check in ten never gets an answer. */
  hanging?: boolean
  warmUpMs: number
  measureMs: number
}

type Arrival = [path: string, at: number]

export async function startTarget(scratch: Scratch) {
  const server = startProcess(scratch, process.execPath, [
    '--import',
    import.meta.resolve('tsx'),
    fileURLToPath(new URL('target.ts', import.meta.url)),
  ])
  const url = `http://127.0.0.1:${(await server.waitForOutput(/port (\d+)/))[1]}`
  return { url, takeArrivals: async () => (await (await fetch(`${url}/arrivals`)).json()) as Arrival[] }
}

/** Measures what a process spends while the target counts its requests. */
async function measure(pid: number, target: Awaited<ReturnType<typeof startTarget>>, load: Load) {
  await sleep(load.warmUpMs)
  const warmUp = await target.takeArrivals()
  const usage = await usageDuring(pid, () => sleep(load.measureMs))
  const arrivals = await target.takeArrivals()
  return {
    warmUp,
    arrivals,
    pssMb: usage.pssMb,
    cpuPerCheckUs: (1000 * usage.cpuMs) / arrivals.length,
  }
}

/**
 * How long after its time each request reached the target. A check's times are one interval apart, placed by the
 * earliest that it ever came, so a run that is skipped or drifts makes all the later ones late.
 */
function latenessOf(warmUp: Arrival[], measured: Arrival[]): number[] {
  const counts = new Map<string, number>()
  const earliest = new Map<string, number>()
  const phases = [...warmUp, ...measured].map(([path, at]) => {
    const run = counts.get(path) ?? 0
    const phase = at - run * INTERVAL_MS
    counts.set(path, run + 1)
    earliest.set(path, Math.min(phase, earliest.get(path) ?? Infinity))
    return { path, phase }
  })
  return phases.slice(warmUp.length).map(({ path, phase }) => phase - earliest.get(path)!)
}

/** The whole of `belfry serve`: a new connection for each request, rules, redaction, history and alerts. */
export const measureBelfry = (load: Load) =>
  withScratch(async (scratch) => {
    const target = await startTarget(scratch)
    const belfry = createBelfry(scratch)
    const checks = Array.from({ length: load.checks }, (_, index) => ({
      id: `robot-${index}`,
      kind: 'http',
      url: `${target.url}/${load.hanging && index % 10 === 0 ? 'hang' : 'status'}/${index}`,
      intervalSeconds: INTERVAL_MS / 1000,
      expect: { 'battery.percent': { min: 20 } },
    }))
    await belfry.writeChecks(JSON.stringify(checks))
    const { warmUp, arrivals, ...usage } = await measure((await belfry.serve()).pid, target, load)
    const shareRun = arrivals.length / ((load.checks * load.measureMs) / INTERVAL_MS)
    return { ...usage, shareRun, p99LatenessMs: summarize(latenessOf(warmUp, arrivals)).p99 }
  })

/**
 * The exporter alone, at the same rate and in the same batches. It too connects to the target afresh for each probe.
 * The Prometheus that would drive it, over a kept connection, is not counted.
 */
export const measureBlackbox = (load: Load) =>
  withScratch(async (scratch) => {
    const target = await startTarget(scratch)
    const { command, env } = await provideDaemon('prometheus-blackbox-exporter')
    const module = { prober: 'http', timeout: '5s', http: { preferred_ip_protocol: 'ip4' } }
    const config = await scratch.write(join(scratch.home, 'blackbox.yml'), { modules: { http_2xx: module } })
    const address = `127.0.0.1:${await freePort()}`
    const exporter = startProcess(scratch, command, [`--config.file=${config}`, `--web.listen-address=${address}`], {
      env,
    })
    const agent = new Agent({ keepAlive: true })
    const probe = () =>
      new Promise<boolean>((resolve) => {
        get(`http://${address}/probe?target=${target.url}/status`, { agent }, async (reply) =>
          resolve((await text(reply).catch(() => '')).includes('probe_success 1')),
        ).on('error', () => resolve(false))
      })
    await waitFor('blackbox_exporter', probe)

    let failed = 0
    const driver = setInterval(() => {
      for (let sent = 0; sent < (load.checks * TICK_MS) / INTERVAL_MS; sent++) void probe().then((ok) => ok || failed++)
    }, TICK_MS)
    const { cpuPerCheckUs } = await measure(exporter.pid, target, load).finally(() => clearInterval(driver))
    if (failed) throw new Error(`${failed} probes of blackbox_exporter failed`)
    agent.destroy()
    return { cpuPerCheckUs }
  })
