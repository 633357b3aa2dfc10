import { SECOND } from '#shared/time'
import type { Alert } from '../alert'
import type { Moment } from '../moment'
import { BURST, newRecipient, TOAST } from '../recipients'
import type { Recipient } from '../recipients'
import type { Absence } from './away'
import { remindAtAfter } from './route'
import type { Audience, Notice } from './route'

const MOST_SINGLES = 3
/** The longest that one message may be kept waiting by others to the same person. Past it they go as one. */
const LONGEST_QUEUE = 2 * SECOND
/** After a burst, a person gets one message this often at most. */
const BURST_GAP = 6 * SECOND

/** One message. Several notices make a digest, and none the summary of an absence. */
export interface Send {
  audience: string
  notices: Notice[]
}

/** Picks the next message of each audience that may be sent one now. */
export function deliver(
  owed: { audience: Audience; notices: Notice[] }[],
  away: Absence | null,
  recipients: Record<string, Recipient>,
  busy: ReadonlySet<string>,
  { steady }: Moment,
): { sends: Send[]; away: Absence | null } {
  const sends = owed.flatMap(({ audience: { key, reader }, notices }): Send[] => {
    const { nextAt, gapMs, recent } = recipients[key] ?? newRecipient()
    if (busy.has(key)) return []
    if (reader === 'desk' && away?.to && !away.toasted) return [{ audience: key, notices: [] }]
    if (notices.length === 0 || steady < nextAt) return []
    const first = [{ audience: key, notices: notices.slice(0, 1) }]
    if (reader === 'program') return first
    const inBurst = steady - (recent.at(-BURST.messages) ?? -Infinity) < BURST.within
    if (inBurst && steady - (recent.at(-1) ?? 0) < BURST_GAP) return []
    const oneByOne = !inBurst && notices.length <= MOST_SINGLES && (notices.length - 1) * gapMs <= LONGEST_QUEUE
    return oneByOne ? first : [{ audience: key, notices }]
  })
  const sumsUp = sends.some(({ notices }) => notices.length === 0)
  return { sends, away: away && sumsUp ? { ...away, toasted: true } : away }
}

/** Only now does a notice count as sent. A failed toast is not tried again: the channels take over. */
export function afterSend(alerts: Alert[], { audience, notices }: Send, ok: boolean, moment: Moment): Alert[] {
  const sent = new Map(notices.map((notice) => [notice.alert.id, notice]))
  return alerts.map((alert) => {
    const notice = sent.get(alert.id)
    if (!notice) return alert
    const { edition } = notice.alert
    const known = alert.heard[audience] ?? { told: 0, due: 0, failures: 0 }
    const hearing = { ...known, failures: ok ? 0 : known.failures + 1 }
    const isDone = ok || audience === TOAST
    if (isDone) Object.assign(hearing, { told: edition, due: Math.max(hearing.due, edition) })
    // It may have come back while the news of its end was on the way.
    if (isDone && notice.event === 'resolved' && hearing.end) hearing.end = 'done'
    const remindAt = isDone ? remindAtAfter(alert, edition, moment) : alert.remindAt
    return { ...alert, remindAt, heard: { ...alert.heard, [audience]: hearing } }
  })
}
