import type { Delegate, RunningCall } from '#shared/api/activity'
import type { SessionRecord } from './records'

const pressure = ({ waiting, stuck, struggling, call }: Delegate) =>
  [call, struggling, stuck, waiting].findLastIndex(Boolean)

/** Of a session's subagents that are in a turn, the one that its person most needs to know of. */
export function delegateAmong(subagents: SessionRecord[], callsOf: (id: string) => RunningCall[]): Delegate | null {
  const working = subagents.map((record): Delegate => ({
    id: record.id,
    title: record.title,
    waiting: record.waits.length > 0,
    stuck: record.control?.stuck ?? false,
    struggling: record.control?.struggling ?? false,
    call: callsOf(record.id).find(({ job }) => !job) ?? null,
    working: subagents.length,
  }))
  return working.sort((a, b) => pressure(b) - pressure(a))[0] ?? null
}
