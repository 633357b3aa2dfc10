import type { SessionStatus, SessionView } from '#shared/api/activity'
import { OUTCOMES } from '#shared/outcome'
import { GEARS } from '#shared/wire/control-events'
import type { Activity } from '../activity'
import { countUpTo } from '../model/sketch'
import { toolsOf } from '../model/tally'
import { counter, each, gauge, histogram } from './exposition'
import type { Family, Sample } from './exposition'

const BUCKET_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, 300, 1800]
const OPEN_STATUSES: SessionStatus[] = [
  'running',
  'waiting',
  'waitingForCheck',
  'pausing',
  'paused',
  'background',
  'idle',
]
const TOKEN_KINDS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const

/** Counters start with the app, so the board's reset, which the agent can ask for, does not touch them. */
export function agentMetrics(activity: Pick<Activity, 'counters' | 'sessions' | 'today'>): Family[] {
  const { sinceStart, inFlight, process } = activity.counters()
  const { sums, latency } = sinceStart
  const tools = toolsOf(sinceStart)
  const { cost } = activity.today()
  const open = activity.sessions().filter(({ status }) => OPEN_STATUSES.includes(status))
  const count = (test: (session: SessionView) => unknown) => open.filter(test).length
  const byTool = (field: 'calls' | 'failed' | 'lost') => tools.map((tool): Sample => [{ tool: tool.name }, tool[field]])
  const byOutcome = each('outcome', OUTCOMES, (outcome) => sums[outcome])
  const byKind = each('kind', TOKEN_KINDS, (kind) => sums[kind])
  const byStatus = each('status', OPEN_STATUSES, (wanted) => count(({ status }) => status === wanted))
  const byGear = each('gear', GEARS, (gear) => count(({ control }) => control?.gear === gear))
  const stuck = count(({ control }) => control?.stuck)

  return [
    counter('calls_total', 'Finished tool calls.', byOutcome),
    counter('tool_calls_total', 'Finished calls of each tool.', byTool('calls')),
    counter('tool_failures_total', 'Calls of each tool that ran and failed.', byTool('failed')),
    counter('tool_losses_total', 'Calls of each tool that were blocked, cancelled or timed out.', byTool('lost')),
    histogram('call_duration_seconds', 'Latency of tool calls, without waits for a person.', [
      ...BUCKET_SECONDS.map((le): Sample => [{ le: String(le) }, countUpTo(latency, le * 1000), '_bucket']),
      [{ le: '+Inf' }, latency.count, '_bucket'],
      [{}, latency.sum / 1000, '_sum'],
      [{}, latency.count, '_count'],
    ]),
    counter('call_bytes_total', 'Bytes of arguments (in) and results (out).', [
      [{ direction: 'in' }, sums.bytesIn],
      [{ direction: 'out' }, sums.bytesOut],
    ]),
    gauge('calls_in_flight', 'Tool calls running now.', inFlight),
    counter('tokens_total', 'Model tokens.', byKind),
    gauge('cost_today', 'Estimated cost since local midnight.', [[{ currency: cost.currency }, cost.amount]]),
    counter('agent_errors_total', 'Errors of the agent loop.', sums.agentErrors),
    counter('model_retries_total', 'Model requests that were tried again.', sums.retries),
    counter('dropped_events_total', 'Events that were lost before they reached the app.', sums.droppedEvents),
    gauge('sessions', 'Open sessions.', byStatus),
    gauge('sessions_in_gear', 'Open sessions by gear.', byGear),
    gauge('sessions_stuck', 'Open sessions that make no progress.', stuck),
    gauge('dsh_cpu_ratio', 'CPU used by all DSH processes, in cores.', process && process.cpuPercent / 100),
    gauge('dsh_resident_memory_bytes', 'Memory used by all DSH processes.', process?.rssBytes),
  ]
}
