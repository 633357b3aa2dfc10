import type { Outcome } from '#shared/outcome'
import { isRecord } from '#shared/records'
import { excerpt, excerptEnd } from '#shared/redact'
import type { HostCall, HostResult } from '../host'
import { secretsOf } from './describe-call'
import { endsInQuestion, hasOwnPermissions } from './shell-exit'

const ERROR_CHARS = 240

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

export interface Verdict {
  outcome: Outcome
  code?: string
  error?: string
  inferred?: true
  exitCode?: number
  byPerson?: boolean
  /** Its duration says nothing about the tool: the work goes on elsewhere, or never began. */
  untimed?: true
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
const BACKGROUND_KINDS = new Set<unknown>(['background', 'continuable'])

export const isShell = (tool: string): boolean => tool === 'bash' || tool === 'pwsh'
/** These wait for a person for as long as they run. */
export const isQuestion = (tool: string): boolean => tool === 'ask_user_question' || tool === 'exit_plan_mode'

export const startsJob = ({ value }: HostResult): boolean => isRecord(value) && BACKGROUND_KINDS.has(value.kind)

function classifyError(call: HostCall, result: HostResult, passage: Passage): Verdict {
  const message = String(result.error?.message ?? '')
  const code = result.error?.info?.code?.toString()
  const found = { code, error: excerpt(message, ERROR_CHARS, secretsOf(call)) }
  const { approval } = passage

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

function classifyExit(call: HostCall, run: Record<string, unknown>): Verdict {
  const exitCode = typeof run.exitCode === 'number' ? run.exitCode : undefined
  if (run.timedOut === true) return { outcome: 'timedOut', code: 'TIMEOUT' }
  if (run.aborted === true) return { outcome: 'cancelled', code: 'ABORTED', byPerson: true }
  if (exitCode === 0) return { outcome: 'ok', exitCode }

  const stream = isRecord(run.stderr) ? run.stderr.text : run.stderr
  const stderr = typeof stream === 'string' ? stream.trimEnd() : ''
  if (exitCode === 1 && !stderr && endsInQuestion(call)) return { outcome: 'ok', exitCode }

  const error = (stderr && excerptEnd(stderr, ERROR_CHARS, secretsOf(call))) || undefined
  if (isRecord(run.sandbox) && run.sandbox.denied === true && !hasOwnPermissions(call)) {
    return { outcome: 'blocked', code: 'SANDBOX_DENIED', error, inferred: true, exitCode }
  }
  const code = exitCode === undefined ? String(run.signal ?? 'KILLED') : `EXIT_${exitCode}`
  return { outcome: 'failed', code, error, exitCode }
}

/** The persistent shell of the `minimal` preset returns one string, with its status in words. */
function classifyTranscript(call: HostCall, transcript: string): Verdict {
  if (transcript.startsWith('Your command timed out after ')) return { outcome: 'timedOut', code: 'TIMEOUT' }
  const status = /\[exit code: (\d+)\]\s*$/.exec(transcript.slice(-40))
  return classifyExit(call, { exitCode: status ? Number(status[1]) : 0 })
}

/** The one outcome of a call. A failed command is no error to DSH, so `isError` alone would miss it. */
export function classify(call: HostCall, result: HostResult, passage: Passage): Verdict {
  if (result.isError) return classifyError(call, result, passage)
  const { value } = result
  if (typeof value === 'string') return isShell(call.name) ? classifyTranscript(call, value) : { outcome: 'ok' }
  if (!isRecord(value)) return { outcome: 'ok' }
  if (value.kind === 'foreground' && 'exitCode' in value) return classifyExit(call, value)
  // A newer shell moves a slow command to a job, whatever kind it calls that.
  if (startsJob(result) || (isShell(call.name) && value.kind !== undefined)) return { outcome: 'ok', untimed: true }
  return isShell(call.name) && 'exitCode' in value ? classifyExit(call, value) : { outcome: 'ok' }
}
