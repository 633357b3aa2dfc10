import type { Outcome } from '#shared/outcome'
import { isRecord } from '#shared/records'
import { excerpt } from '#shared/redact'
import type { HostCall, HostResult } from '../host'
import { secretsOf } from './describe-call'
import { REFUSED_LATE } from './late-refusals'
import { classifyExit, classifyTranscript } from './shell-result'
import { ERROR_CHARS, UNREAD } from './verdict'
import type { Verdict } from './verdict'

/** What was seen of a call before its result. */
export interface Passage {
  /** It got past every policy and guard. */
  dispatched: boolean
  /** Its body returned no error, so an error in the result was put there afterwards. */
  bodySucceeded: boolean
  /** The last approval that it needed. */
  approval?: { outcome: string; byPerson: boolean }
  /** It put a question that reached a person. */
  answered?: boolean
}

const OUTCOME_OF_CODE = new Map<string, Outcome>([
  ['FS_SANDBOX_DENIED', 'blocked'],
  ['SANDBOX_UNAVAILABLE', 'blocked'],
  ['APPROVAL_REJECTED', 'blocked'],
  ['APPROVAL_UNAVAILABLE', 'blocked'],
  ['UNKNOWN_TOOL', 'failed'],
  ['INVALID_ARGS', 'failed'],
])

/** Families such as `ABORTED`, `FS_ABORTED`, `APPROVAL_CANCELLED` and `TOOL_TIMEOUT`. Never matched against messages. */
const CANCEL_CODE = /(?:^|_)(?:ABORTED|CANCELLED)(?:_|$)/
const TIMEOUT_CODE = /(?:^|_)TIMEOUT$/
const BACKGROUND_KINDS = new Set<unknown>(['background', 'promoted', 'continuable'])

export const isShell = (tool: string): boolean => tool === 'bash' || tool === 'pwsh'
/** These wait for a person for as long as they run. */
export const isQuestion = (tool: string): boolean => tool === 'ask_user_question' || tool === 'exit_plan_mode'

export const startsJob = ({ value }: HostResult): boolean => isRecord(value) && BACKGROUND_KINDS.has(value.kind)

function classifyError(call: HostCall, result: HostResult, passage: Passage): Verdict {
  const message = String(result.error?.message ?? '')
  const code = result.error?.info?.code?.toString()
  const found = { code, error: excerpt(message, ERROR_CHARS, secretsOf(call)) }
  const { approval } = passage

  if (code === REFUSED_LATE) return { ...found, outcome: 'blocked', untimed: true }
  if (approval?.outcome === 'cancelled' || (code && CANCEL_CODE.test(code))) {
    return { ...found, outcome: 'cancelled', byPerson: true }
  }
  if (approval && approval.outcome !== 'allowed-once') {
    const refusal = code ?? `APPROVAL_${approval.outcome.toUpperCase()}`
    return { ...found, code: refusal, outcome: 'blocked', byPerson: approval.byPerson, untimed: true }
  }
  const known = code && (OUTCOME_OF_CODE.get(code) ?? (TIMEOUT_CODE.test(code) ? 'timedOut' : undefined))
  if (known) return { ...found, outcome: known }
  if (!passage.dispatched) return { ...found, outcome: call.arguments === undefined ? 'failed' : 'blocked' }
  // DSH words a thrown error this way, and passes a policy's feedback on as it is.
  if (passage.bodySucceeded && !code && result.content?.[0]?.text !== `Error: ${message}`) {
    return { ...found, outcome: 'blocked' }
  }
  // A tool that is not DSH's own throws whatever it likes when it is aborted.
  if (!code && call.signal?.aborted) return { ...found, outcome: 'cancelled', byPerson: true }
  // Sending a plan back is an answer, which DSH passes to the model as an error.
  if (!code && passage.answered) return { ...found, outcome: 'blocked', byPerson: true }
  return { ...found, outcome: 'failed' }
}

/** `apply_patch` reports no error once it has changed a file, even if it got no further. */
function classifyPatch(call: HostCall, { operations, cancelled }: Record<string, unknown>): Verdict {
  if (cancelled === true) return { outcome: 'cancelled', code: 'ABORTED', byPerson: true }
  const stopped = Array.isArray(operations) && operations.filter(isRecord).find(({ status }) => status !== 'completed')
  if (!stopped) return { outcome: 'ok' }
  const code = String(stopped.code ?? 'PATCH_STOPPED')
  const error = excerpt(String(stopped.message ?? ''), ERROR_CHARS, secretsOf(call))
  return { outcome: OUTCOME_OF_CODE.get(code) ?? 'failed', code, error }
}

/** The one outcome of a call. A failed command is no error to DSH, so `isError` alone would miss it. */
export function classify(call: HostCall, result: HostResult, passage: Passage): Verdict {
  if (result.isError) return classifyError(call, result, passage)
  const { value } = result
  const shell = isShell(call.name)
  if (typeof value === 'string' && shell) return classifyTranscript(call, value)
  if (!isRecord(value)) return shell ? UNREAD : { outcome: 'ok' }
  if (startsJob(result)) {
    const job = typeof value.jobId === 'string' ? { id: value.jobId, overdue: value.kind === 'promoted' } : undefined
    // A subagent that goes on by itself is no job, and its own calls count.
    return job || !shell ? { outcome: 'ok', untimed: true, unknown: true, job } : UNREAD
  }
  if ('exitCode' in value && (value.kind === 'foreground' || (shell && !value.kind))) return classifyExit(call, value)
  if (shell) return UNREAD
  return call.name === 'apply_patch' ? classifyPatch(call, value) : { outcome: 'ok' }
}
