import { statSync, writeFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises'
import type { CheckStatus } from '#shared/checks/status'
import { MINUTE, SECOND } from '#shared/time'
import { createBelfry } from '../../e2e/support/belfry'
import { withScratch } from '../../e2e/support/scratch'
import type { Scratch } from '../../e2e/support/scratch'
import { CheckBuffer } from '../../src-main/history/check-buffer'
import type { CheckResult } from '../../src-main/history/queries/check-results'
import { entryOf } from '../../src-main/model/bounded-names'
import { LIMITS, openKeeper } from '../history/fill'
import type { Result } from '../support/table'
import { startTarget } from './http'
import { telemetry } from './telemetry'

/** Longer than the 30 s that share a row, so that no row holds one recorded result twice. */
const RECORD_MS = 40 * SECOND
/** By then each check's list of recent runs is full. */
const SETTLE_MS = 2 * MINUTE
const REPLAY_MS = 30 * MINUTE
const TICK_SECONDS = 5

type Exported = Omit<CheckResult, 'at'> & { at: string }

/** What a real app finds with 300 checks of five kinds, each run every second, by check. */
async function record(scratch: Scratch): Promise<Exported[][]> {
  const { url } = await startTarget(scratch)
  const file = join(scratch.home, 'telemetry.json')
  function rewrite() {
    writeFileSync(`${file}.new`, telemetry())
    renameSync(`${file}.new`, file)
  }
  rewrite()
  const expect = { 'battery.percent': { min: 5 } }
  const mix: [count: number, check: object][] = [
    [130, { kind: 'http', url: `${url}/telemetry`, expect }],
    [80, { kind: 'file', path: file, expect }],
    [70, { kind: 'tcp', host: '127.0.0.1', port: Number(new URL(url).port) }],
    [10, { kind: 'command', command: ['cat', file], expect }],
    [10, { kind: 'hardware', metrics: ['cpu', 'memory', 'disk', 'uptime'] }],
  ]
  const checks = mix.flatMap(([count, check]) => Array<object>(count).fill(check))
  const belfry = createBelfry(scratch)
  await belfry.writeChecks(checks.map((check, index) => ({ id: `check-${index}`, intervalSeconds: 1, ...check })))
  const server = await belfry.serve()
  const rewriting = setInterval(rewrite, SECOND / 2)
  await sleep(RECORD_MS)
  clearInterval(rewriting)

  let [text, cursor] = ['', undefined]
  do {
    const page = await belfry.api('history.exportChecks', { format: 'json', cursor })
    text += page.text
    cursor = page.next ?? undefined
  } while (cursor)
  await server.stop()
  const byCheck = new Map<string, Exported[]>()
  for (const result of JSON.parse(text) as Exported[]) entryOf(byCheck, result.id, () => []).push(result)
  if (byCheck.size !== checks.length) throw new Error(`Only ${byCheck.size} checks have results`)
  return [...byCheck.values()]
}

/** Stores the recording again and again on a simulated clock, each result as far into its second as it was. */
async function replay(file: string, recorded: Exported[][], from: number, to: number): Promise<number> {
  const take = openKeeper(file, from)
  const buffer = new CheckBuffer()
  for (let second = from / SECOND; second < to / SECOND; second++) {
    const now = second * SECOND
    for (const results of recorded) {
      const { at, workspace: _, ...result } = results[second % results.length]!
      const observedAt = now + (Date.parse(at) % SECOND)
      const fixed = { since: 0, faults: [], unstable: false, intervalMs: SECOND, timeoutMs: SECOND }
      buffer.add({ ...result, ...fixed, key: result.id, observedAt } satisfies CheckStatus, now)
    }
    if (second % TICK_SECONDS > 0) continue
    take({ op: 'tick', checks: buffer.take(), limits: LIMITS }, now)
    await turn()
  }
  take({ op: 'tick', checks: buffer.take(), limits: LIMITS }, to)
  take({ op: 'close' }, to)
  return statSync(file).size
}

export const bytesRows = () =>
  withScratch(async (scratch): Promise<Result[]> => {
    const recorded = await record(scratch)
    const file = join(scratch.home, 'replayed.db')
    const start = Math.floor(Date.now() / MINUTE) * MINUTE
    const before = await replay(file, recorded, start - SETTLE_MS, start)
    const after = await replay(file, recorded, start, start + REPLAY_MS)
    const value = (after - before) / (recorded.length * (REPLAY_MS / SECOND))
    const name = 'Growth of the history for each result, 300 mixed checks every second'
    return [{ name, value, unit: 'bytes', target: { atMost: 40 } }]
  })
