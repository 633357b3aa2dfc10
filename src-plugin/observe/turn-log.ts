import { excerpt } from '#shared/redact'
import type { HostCall, LogEntries } from '../host'
import type { Passage } from './classify'
import { loggedArguments, summaryOf } from './describe-call'
import type { Wait, Waits } from './waits'

const REASON_CHARS = 200

/** Finds the running call that an approval belongs to. A call that is asked about before its dispatch has none. */
type FindAsker = (callId: string | undefined, tool: string) => { call: HostCall; waitedMs: number } | undefined

export type TurnLog = ReturnType<typeof openTurnLog>

/** What a session's log says of the calls of one turn, by the model's id for each. */
export function openTurnLog(session: string, waits: Waits, findAsker: FindAsker) {
  const unfinished = new Map<string, LogEntries['tool/call']>()
  /** Calls that shared an id with another while both were unfinished. */
  const displaced: LogEntries['tool/call'][] = []
  const asked = new Map<string, { callId?: string; wait: Wait }>()
  const approvals = new Map<string, Passage['approval']>()

  return {
    noteCall(entry: LogEntries['tool/call']) {
      const earlier = unfinished.get(entry.callId)
      if (earlier) displaced.push(earlier, entry)
      unfinished.set(entry.callId, entry)
    },
    callsWith: (callId: string) =>
      [...displaced, ...unfinished.values()]
        .filter((entry) => entry.callId === callId)
        .map((entry) => ({ name: entry.name, arguments: loggedArguments(entry.arguments) })),
    /** The call of this result, if it was queued behind a cancelled one. Such a call passes no hook. */
    skippedCall({ message, error }: LogEntries['tool/result']) {
      if (error?.code !== 'ABORTED_BEFORE_DISPATCH') return undefined
      const entry = unfinished.get(message?.toolCallId ?? message?.source?.callId ?? '')
      return entry && { callId: entry.callId, name: entry.name, arguments: loggedArguments(entry.arguments) }
    },
    noteAsked({ id, toolName: tool, callId, reason }: LogEntries['approval/asked']) {
      const args = findAsker(callId, tool)?.call.arguments ?? loggedArguments(unfinished.get(callId ?? '')?.arguments)
      const summary = summaryOf({ name: tool, arguments: args }) || excerpt(reason ?? '', REASON_CHARS)
      asked.set(id, { callId, wait: waits.begin({ session, kind: 'approval', tool, summary }) })
    },
    noteDecided({ id, outcome }: LogEntries['approval/decided']) {
      const request = asked.get(id)
      if (!request) return
      asked.delete(id)
      const { waitedMs, reachedPerson } = request.wait.end()
      const asker = findAsker(request.callId, request.wait.subject.tool)
      if (asker) asker.waitedMs += waitedMs
      const callId = request.callId ?? asker?.call.callId
      if (callId !== undefined) approvals.set(callId, { outcome, byPerson: outcome === 'rejected' && reachedPerson })
    },
    /** Forgets a call that has its outcome, and gives the last approval that it needed. */
    settle(callId: string): Passage['approval'] {
      const approval = approvals.get(callId)
      approvals.delete(callId)
      unfinished.delete(callId)
      return approval
    },
    close: () => asked.forEach(({ wait }) => wait.end()),
  }
}
