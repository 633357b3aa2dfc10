import type { EventOf } from '#shared/wire/events'
import type { HostCall } from '../host'
import { bytesOf } from './describe-call'
import { nameOf } from './sessions'
import type { Verdict } from './verdict'

type Facts = Pick<EventOf<'call'>, 'session' | 'call' | 'summary' | 'latencyMs' | 'bytesOut'>

/** What the app is told of a call that has its outcome. */
export const callEvent = (call: HostCall, verdict: Verdict, facts: Facts): EventOf<'call'> => ({
  type: 'call',
  at: Date.now(),
  session: facts.session,
  call: facts.call,
  tool: nameOf(call.name),
  summary: facts.summary,
  outcome: verdict.outcome,
  code: verdict.code && nameOf(verdict.code),
  error: verdict.error,
  inferred: verdict.inferred,
  latencyMs: facts.latencyMs,
  bytesIn: bytesOf(call.arguments),
  bytesOut: facts.bytesOut,
})
