import { availableParallelism } from 'node:os'
import type { Board, CallView } from '#shared/api/activity'
import { CARD_IDS } from '#shared/config/board'
import type { BoardOptions, CardId } from '#shared/config/board'
import type { Language } from '#shared/messages/define'
import { monitorCardMessages } from '#shared/messages/monitor-cards'
import { errorRate, finishedCalls, lossRate, lostCalls } from '#shared/outcome'
import { VERSION } from '#shared/version'
import { codesOf, tokenCount, toolsOf } from '../../model/tally'
import type { Tally } from '../../model/tally'

const CARDS: Record<CardId, { unit: string; group: string; card?: 'list' }> = {
  latency: { unit: 'ms', group: 'calls' },
  loss: { unit: '%', group: 'calls' },
  errors: { unit: '', group: 'calls' },
  inflight: { unit: '', group: 'calls' },
  ops: { unit: '/min', group: 'calls' },
  tokens: { unit: '', group: 'usage' },
  throughput: { unit: 'B/s', group: 'usage' },
  exec: { unit: 'ms', group: 'usage' },
  cpu: { unit: '%', group: 'host' },
  memory: { unit: 'MiB', group: 'host' },
  blocked: { unit: '', group: 'calls' },
  tools: { unit: '', group: 'lists', card: 'list' },
  errorcodes: { unit: '', group: 'lists', card: 'list' },
  events: { unit: '', group: 'lists', card: 'list' },
}

const whole = (value: number | null | undefined) => Math.round(value ?? 0)
const tenths = (value: number) => Math.round(value * 10) / 10
const percent = (share: number | null) => tenths((share ?? 0) * 100)
const mebibytes = (bytes = 0) => whole(bytes / 2 ** 20)

function eventOf({ at, outcome, tool, latencyMs, code, error, summary }: CallView) {
  const kind = { ok: 'ok', failed: 'error', timedOut: 'error', blocked: 'blocked', cancelled: 'blocked' }[outcome]
  const status = outcome === 'ok' ? 'ok' : (code ?? outcome)
  return { t: at, kind, name: tool, ms: whole(latencyMs), status, detail: error ?? summary }
}

/** `board` has a step for each second of the window; `total` is since the last reset. The shape has 0 for no value. */
export function snapshotOf(board: Board, total: Tally, config: BoardOptions, language: Language, now: number) {
  const { sums } = total
  const { latency, series, process } = board
  const results = finishedCalls(sums)
  const attempts = results + board.inFlightCount
  const dropped = lostCalls(sums)
  const blocked = sums.blocked + sums.cancelled
  return {
    ok: true,
    version: VERSION,
    ts: now,
    uptimeMs: Math.min(board.uptimeMs ?? 0, Math.max(0, now - (board.resetAt ?? 0))),
    errorRate: percent(errorRate(sums)),
    opsPerMin: tenths(board.callsPerMinute),
    mode: board.sandboxMode ?? 'unknown',
    workspaceRoot: board.root ?? '',
    catalog: CARD_IDS.map((id) => {
      const [label, hint] = monitorCardMessages[language][id]
      return { id, label, hint, ...CARDS[id] }
    }),
    config: { ...config, maxEvents: 40 },
    totals: {
      attempts,
      allowed: attempts - sums.blocked,
      results,
      errors: sums.failed,
      agentErrors: sums.agentErrors,
      blocked,
      denied: sums.blocked,
      cancelled: sums.cancelled,
      dropped,
      execMs: whole(total.latency.sum),
      bytesIn: sums.bytesIn,
      bytesOut: sums.bytesOut,
    },
    latency: {
      avg: whole(latency?.mean),
      p50: whole(latency?.p50),
      p95: whole(latency?.p95),
      max: whole(latency?.max),
      samples: board.recent.flatMap(({ latencyMs }) => (latencyMs === null ? [] : [whole(latencyMs)])).reverse(),
    },
    loss: { rate: percent(lossRate(sums)), dropped, blocked, attempts },
    tokens: { input: tokenCount(sums) - sums.output, output: sums.output, total: tokenCount(sums) },
    bytes: { in: sums.bytesIn, out: sums.bytesOut, perSec: whole(board.bytesPerSecond) },
    cpu: { percent: tenths(process?.cpuPercent ?? 0), cores: availableParallelism() },
    memory: { rss: mebibytes(process?.rssBytes), heap: mebibytes(process?.heapBytes) },
    inflight: board.inFlight.map(({ tool, startedAt }) => ({ name: tool, ms: Math.max(0, now - startedAt) })),
    tools: toolsOf(total)
      .slice(0, 10)
      .map(({ name, calls, failed, blocked, meanMs, bytes }) => {
        return { name, calls, errors: failed, blocked, avgMs: whole(meanMs), bytes }
      }),
    errorCodes: codesOf(total.errorCodes).slice(0, 10),
    blockCodes: codesOf(total.blockCodes).slice(0, 6),
    series: board.t.map((t, index) => {
      const at = (name: keyof typeof series) => (t + board.stepMs > board.countedFrom ? whole(series[name][index]) : 0)
      return {
        t,
        ops: at('calls'),
        errors: at('failed'),
        dropped: at('lost'),
        tokens: at('tokens'),
        bytes: at('bytes'),
        avgMs: at('meanMs'),
      }
    }),
    events: board.recent.slice(0, 30).map(eventOf),
  }
}
