import { isRecord } from '#shared/records'
import type { HostCall } from '../host'
import { secretsOf } from './describe-call'
import { endsInAnswer, hasOwnPermissions } from './shell-exit'
import { whyItFailed } from './telling-lines'
import { TIMED_OUT, UNREAD } from './verdict'
import type { Verdict } from './verdict'

const TRAILER_CHARS = 400
/** The last line, or the one before the notice that the shell was started afresh. */
const TRAILER = /(?:^|\n)\[([^\n]*)\](?:\nThe persistent \w+ shell was reset[^\n]*)?\s*$/
const EXIT_CODE = /^(exit code:|Command finished with exit code|shell exited: code) (-?\d+)$/
const KILLED = /^shell killed by signal: (\w+)$/
const SOUNDS_LIKE_STATUS = /\b(?:exit(?:ed)?|status|(?:return|error) code|signal|killed|timed out)\b/i

/** Agents whose shell gives the exit code after a success too, so that its silence is not one. */
const statesEveryExit = new WeakSet<object>()

function textOf(stream: unknown): string | undefined {
  const text = isRecord(stream) ? stream.text : stream
  return typeof text === 'string' ? text : undefined
}

/** The outcome of a command that has ended. */
export function classifyExit(call: HostCall, run: Record<string, unknown>): Verdict {
  const exitCode = typeof run.exitCode === 'number' ? run.exitCode : undefined
  if (run.timedOut === true) return TIMED_OUT
  if (run.aborted === true || run.stopped) return { outcome: 'cancelled', code: 'ABORTED', byPerson: true }
  if (exitCode === 0) return { outcome: 'ok', exitCode }
  if (exitCode === undefined && run.exitCode !== null) return UNREAD

  const stderr = textOf(run.stderr)?.trimEnd() ?? ''
  if (exitCode && endsInAnswer(call, { exitCode, stderr, output: textOf(run.stdout) }))
    return { outcome: 'ok', exitCode }

  const isDenied = isRecord(run.sandbox) && run.sandbox.denied === true && !hasOwnPermissions(call)
  const stdout = (!isDenied && textOf(run.stdout)?.trimEnd()) || ''
  const error = stdout || stderr ? whyItFailed(stdout, stderr, secretsOf(call)) : undefined
  if (isDenied) {
    return { outcome: 'blocked', code: 'SANDBOX_DENIED', error, inferred: true, exitCode }
  }
  const code = exitCode === undefined ? String(run.signal ?? 'KILLED') : `EXIT_${exitCode}`
  return { outcome: 'failed', code, error, exitCode }
}

/** The persistent shell of the `minimal` preset returns one string, with its status in words. */
export function classifyTranscript(call: HostCall, transcript: string): Verdict {
  if (transcript.startsWith('Your command timed out after ')) return TIMED_OUT
  const trailer = TRAILER.exec(transcript.slice(-TRAILER_CHARS))?.[1] ?? ''
  const [, wording, exitCode] = EXIT_CODE.exec(trailer) ?? []
  if (call.agent && wording?.startsWith('Command')) statesEveryExit.add(call.agent)
  if (exitCode) return classifyExit(call, { exitCode: Number(exitCode), stdout: transcript })
  const signal = KILLED.exec(trailer)?.[1]
  if (signal) return classifyExit(call, { exitCode: null, signal })
  const lacksStatus = SOUNDS_LIKE_STATUS.test(trailer) || (call.agent && statesEveryExit.has(call.agent))
  return lacksStatus ? UNREAD : { outcome: 'ok', exitCode: 0 }
}
