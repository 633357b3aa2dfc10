import type { CodeCount, Tokens, ToolStats } from '#shared/api/activity'
import { noOutcomes, OUTCOMES } from '#shared/outcome'
import type { OutcomeCounts } from '#shared/outcome'
import type { EventOf, PluginEvent } from '#shared/wire/events'
import { boundedName, entryOf } from './bounded-names'
import { addSample, emptySketch, mergeSketch, packSketch } from './sketch'
import type { Sketch } from './sketch'

const MAX_TOOLS = 200
const MAX_CODES = 100

/** Stored in this order. */
const SUMS = [
  ...OUTCOMES,
  'bytesIn',
  'bytesOut',
  'input',
  'cacheRead',
  'cacheWrite',
  'output',
  'agentErrors',
  'retries',
  'droppedEvents',
  'loadSamples',
  'cpuPercent',
  'rssBytes',
] as const

type ToolSums = [calls: number, failed: number, lost: number, blocked: number, timed: number, ms: number, bytes: number]

/** What some events add up to. Two tallies merge into the tally of both. */
export interface Tally {
  sums: Record<(typeof SUMS)[number], number>
  latency: Sketch
  tools: Map<string, ToolSums>
  errorCodes: Map<string, number>
  blockCodes: Map<string, number>
}

export type PackedFigures = [sums: number[], latency: number[]]
export type PackedNames = [tools: [string, ToolSums][], errorCodes: [string, number][], blockCodes: [string, number][]]
export type PackedTally = [PackedFigures, PackedNames]

const NO_SUMS = Object.fromEntries(SUMS.map((name) => [name, 0])) as Tally['sums']

export const emptyTally = (): Tally => ({
  sums: { ...NO_SUMS },
  latency: emptySketch(),
  tools: new Map(),
  errorCodes: new Map(),
  blockCodes: new Map(),
})

const toolOf = ({ tools }: Tally, name: string) =>
  entryOf(tools, boundedName(tools, name, MAX_TOOLS), (): ToolSums => [0, 0, 0, 0, 0, 0, 0])

function countCode(codes: Map<string, number>, code: string, count = 1) {
  const name = boundedName(codes, code, MAX_CODES)
  codes.set(name, (codes.get(name) ?? 0) + count)
}

function addCall(tally: Tally, { tool, outcome, code, latencyMs, bytesIn, bytesOut }: EventOf<'call'>) {
  const own = toolOf(tally, tool)
  tally.sums[outcome]++
  tally.sums.bytesIn += bytesIn
  tally.sums.bytesOut += bytesOut
  own[0]++
  own[6] += bytesIn + bytesOut
  if (latencyMs !== undefined) {
    addSample(tally.latency, latencyMs)
    own[4]++
    own[5] += latencyMs
  }
  if (outcome === 'ok') return
  own[outcome === 'failed' ? 1 : 2]++
  if (outcome === 'blocked') own[3]++
  countCode(outcome === 'failed' || outcome === 'timedOut' ? tally.errorCodes : tally.blockCodes, code ?? outcome)
}

export function addTokens(total: Tokens, { input, cacheRead, cacheWrite, output }: Tokens): void {
  total.input += input
  total.cacheRead += cacheRead
  total.cacheWrite += cacheWrite
  total.output += output
}

export function addEvent(tally: Tally, event: PluginEvent): void {
  const { sums } = tally
  if (event.type === 'call') addCall(tally, event)
  else if (event.type === 'usage') addTokens(sums, event)
  else if (event.type === 'retry') sums.retries++
  else if (event.type === 'dropped') sums.droppedEvents += event.count
  else if (event.type === 'agent-error') {
    sums.agentErrors++
    countCode(tally.errorCodes, event.error.code ?? 'agent/error')
  } else if (event.type === 'process') {
    sums.loadSamples++
    sums.cpuPercent += event.cpuPercent
    sums.rssBytes += event.rssBytes
  }
}

const TALLIED = new Set<string>(['call', 'usage', 'retry', 'dropped', 'agent-error', 'process'])
export const isTallied = (event: { type: string }): boolean => TALLIED.has(event.type)

export const packTally = ({ sums, latency, tools, errorCodes, blockCodes }: Tally): PackedTally => [
  [SUMS.map((name) => sums[name]), packSketch(latency)],
  [[...tools], [...errorCodes], [...blockCodes]],
]

/** Charts leave the names out. */
export function mergeTally(tally: Tally, [sums, latency]: PackedFigures, names?: PackedNames): void {
  for (let index = 0; index < SUMS.length; index++) if (sums[index]) tally.sums[SUMS[index]!] += sums[index]!
  mergeSketch(tally.latency, latency)
  if (!names) return
  for (const [name, added] of names[0]) {
    const own = toolOf(tally, name)
    for (let index = 0; index < own.length; index++) own[index]! += added[index]!
  }
  for (const [code, count] of names[1]) countCode(tally.errorCodes, code, count)
  for (const [code, count] of names[2]) countCode(tally.blockCodes, code, count)
}

export function outcomesOf({ sums }: Tally): OutcomeCounts {
  const outcomes = noOutcomes()
  for (const outcome of OUTCOMES) outcomes[outcome] = sums[outcome]
  return outcomes
}

export const tokensOf = ({ input, cacheRead, cacheWrite, output }: Tokens): Tokens => ({
  input,
  cacheRead,
  cacheWrite,
  output,
})

export const tokenCount = (tokens: Tokens): number =>
  tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output

export const toolsOf = ({ tools }: Tally): ToolStats[] =>
  Array.from(tools, ([name, [calls, failed, lost, blocked, timed, ms, bytes]]) => {
    return { name, calls, failed, lost, blocked, meanMs: timed ? ms / timed : null, bytes }
  }).sort((a, b) => b.calls - a.calls)

export const codesOf = (codes: Map<string, number>): CodeCount[] =>
  Array.from(codes, ([code, count]) => ({ code, count })).sort((a, b) => b.count - a.count)
