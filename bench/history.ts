import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { createBelfry } from '../e2e/support/belfry'
import { withScratch } from '../e2e/support/scratch'
import { costOfRecording, fillHistory } from './history/fill'
import type { Load } from './history/fill'
import { serveProbed } from './history/probed'
import { timeEach } from './support/stats'
import { printResults } from './support/table'
import type { Result } from './support/table'
import { usageOf } from './support/usage'

const SPANS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY]
const keys = (count: number) => Array.from({ length: count }, (_, number) => `check-${number}`)
const overRanges = (params: object) => SPANS.map((spanMs) => ({ ...params, range: { spanMs } }))

/** Where a page has ranges, its figure is that of the slowest. */
const PAGES: [name: string, method: string, variants: object[]][] = [
  ['Sandbox, all sessions', 'activity.board', overRanges({})],
  ['Sandbox, a 30-day session', 'activity.board', overRanges({ session: 'long' })],
  ['Sessions', 'history.sessions', [{}, { search: 'module 77' }]],
  ['Call list', 'history.calls', [{}, { session: 's0' }, { outcomes: ['failed'] }, { outcomes: ['timedOut'] }]],
  ['Cost', 'history.cost', [{}]],
  ['Timeline', 'history.timeline', overRanges({})],
  ['Checks, list of 20', 'history.checks', overRanges({ keys: keys(20) })],
  // The list shows the last day, whatever range a check's own charts have.
  ['Checks, list of 200', 'history.checks', [{ keys: keys(200), range: { spanMs: DAY }, points: 10 }]],
  ['Checks, charts of one', 'history.checks', overRanges({ keys: keys(1), points: 180 })],
  ['Control state', 'history.control', overRanges({ session: 'long' })],
  ['Notices', 'history.moments', overRanges({ types: ['notice', 'rule-hit'] })],
  ['Report', 'report.get', [HOUR, DAY, 7 * DAY, 30 * DAY].map((spanMs) => ({ spanMs }))],
  ['Past alerts', 'history.alerts', [{}]],
]

const measure = (load: Load) =>
  withScratch(async (scratch) => {
    const file = join(scratch.belfryHome, 'history.db')
    mkdirSync(scratch.belfryHome, { recursive: true })
    await fillHistory(file, load)
    const belfry = createBelfry(scratch)
    const startedAt = performance.now()
    const { server, longestStall } = await serveProbed(belfry)
    const startMs = performance.now() - startedAt
    const restingMb = usageOf(server.pid).pssMb
    const { calls } = await belfry.api('activity.totals')
    if (calls !== load.calls) throw new Error(`${calls} of ${load.calls} calls were stored`)

    await longestStall()
    const pages = new Map<string, number>()
    for (const [name, method, variants] of PAGES)
      for (const params of variants) {
        const { p50 } = await timeEach(() => belfry.api(method, params), 5, 1)
        pages.set(name, Math.max(pages.get(name) ?? 0, p50))
      }
    const search = await timeEach(() => belfry.api('history.calls', { search: 'nowhere to be found' }), 5, 1)
    const exported = await timeEach(() => belfry.api('history.exportCalls', { format: 'csv' }), 5, 1)
    const others: [string, number, string][] = [
      ['Search that reads every call', search.p50, 'ms'],
      ['Export, a page of 1,000 calls', exported.p50, 'ms'],
      ['Start-up', startMs, 'ms'],
      ['Memory after start-up', restingMb, 'MB'],
      ['File', statSync(file).size / 2 ** 20, 'MB'],
    ]
    return { pages, others, stallMs: (await longestStall()).ms }
  })

const recording = await withScratch((scratch) => costOfRecording(join(scratch.dir, 'history.db')))
// The 180 slow checks are there for the list of 200.
const tenth = await measure({
  calls: 100_000,
  sessions: 500,
  checks: [
    [2, 30 * SECOND],
    [18, 30 * MINUTE],
  ],
})
const full = await measure({
  calls: 1_000_000,
  sessions: 5000,
  checks: [
    [20, 30 * SECOND],
    [180, 30 * MINUTE],
  ],
})
const baseline = (value: number) => ({ name: 'a tenth', value })

console.log('1,000,000 calls in 5,000 sessions and 30 days of checks, through the hub. Medians of 5.\n')
printResults([
  ...Array.from(full.pages, ([name, value]): Result => {
    return { name, value, unit: 'ms', baseline: baseline(tenth.pages.get(name)!), target: { atMost: 100 } }
  }),
  { name: 'Longest stall of the main thread', value: full.stallMs, unit: 'ms', target: { atMost: 50 } },
  ...full.others.map(([name, value, unit], index): Result => {
    return { name, value, unit, baseline: baseline(tenth.others[index]![1]), target: { atMost: 10, of: 'ratio' } }
  }),
  { name: 'CPU to record a check result', value: recording, unit: 'µs', target: { atMost: 60 } },
])
