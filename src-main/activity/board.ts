import { availableParallelism } from 'node:os'
import type { Board, ProcessLoad, RangeStats } from '#shared/api/activity'
import type { LiveState } from '../model/live-state'
import type { OpenCall } from '../model/records'

const MAX_IN_FLIGHT = 100

export function processLoad(state: LiveState, now: number): ProcessLoad | null {
  const load = state.load(now)
  return load.processes ? { ...load, cores: availableParallelism() } : null
}

function placed(state: LiveState, call: OpenCall): Board['inFlight'][number] {
  const { cwd, waits = [] } = state.sessions.get(call.session ?? '')?.record ?? {}
  // A question may come from inside a call, with words of its own.
  const wait = waits.find(
    ({ kind, tool, summary }) =>
      tool === call.tool && (kind === 'question' || summary === call.summary || !call.summary),
  )
  return { ...call, cwd: cwd || null, waitsFor: (!call.job && wait?.kind) || null }
}

/** Adds what is happening now to the figures of a range. */
export function boardOf(state: LiveState, stats: RangeStats, session: string | undefined, now: number): Board {
  const chosen = (id: string | null) =>
    session === undefined || state.sessions.lineage(id).some(({ record }) => record.id === session)
  const inFlight = state.openCalls().filter((call) => chosen(call.session))
  const shown = session === undefined ? state.sessions.listed(now)[0] : state.sessions.get(session)
  const starts = state.running().map(({ info }) => info.startedAt)
  return {
    ...stats,
    inFlight: inFlight
      .sort((a, b) => a.startedAt - b.startedAt)
      .slice(0, MAX_IN_FLIGHT)
      .map((call) => placed(state, call)),
    inFlightCount: inFlight.length,
    process: processLoad(state, now),
    sandboxMode: shown?.record.sandboxMode ?? null,
    root: shown?.record.cwd || null,
    uptimeMs: starts.length ? Math.max(0, now - Math.min(...starts)) : null,
    resetAt: state.resetAt,
  }
}
