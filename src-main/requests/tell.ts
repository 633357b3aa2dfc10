import type { SessionStatus, SessionView } from '#shared/api/activity'
import type { Told } from '#shared/api/requests'
import { requestMessages } from '#shared/messages/requests'
import { MINUTE } from '#shared/time'
import type { Via } from '#shared/wire/requests'
import type { Asker } from '../hub/link/asker'
import type { CoreContext } from '../kernel/context'
import { explainReceipt } from './receipt'

const MAX_PER_MINUTE = 30
const HELD_UP: Partial<Record<SessionStatus, Told['delivery']>> = {
  waiting: 'afterAnswer',
  pausing: 'afterResume',
  paused: 'afterResume',
}

interface Needs {
  session(id: string): SessionView | undefined
  askerOf(session: string): Asker | undefined
  openIn(session: string): string | undefined
}

/** Sends follow-ups. One is never kept for later: it reaches DSH now, or the person is told that it did not. */
export function createTell({ settings, clock, log }: CoreContext, { session: sessionOf, askerOf, openIn }: Needs) {
  let sentAt: number[] = []

  return async (
    { session, text, via }: { session: string; text: string; via: Via },
    language = settings.language,
  ): Promise<Told> => {
    const t = requestMessages[language]
    if (!text.trim()) throw new Error(t.emptyMessage)
    const status = sessionOf(session)?.status
    if (!status || status === 'ended' || status === 'lost') throw new Error(t.notTold.unknownSession)
    sentAt = sentAt.filter((at) => clock.awake() - at < MINUTE)
    if (sentAt.length >= MAX_PER_MINUTE) throw new Error(t.tooManyMessages(MAX_PER_MINUTE))
    sentAt.push(clock.awake())

    const receipt =
      (await askerOf(session)?.deliver({ type: 'tell', session, text: text.trim(), via })) ?? 'notConnected'
    log.write('requests', `A follow-up from ${via} for session ${session}: ${receipt}`)
    if (receipt !== 'newTurn' && receipt !== 'nextStep') throw new Error(explainReceipt(receipt, language))
    // A session's status follows its request a moment later.
    const delivery = openIn(session) ? 'afterAnswer' : (HELD_UP[status] ?? receipt)
    return { delivery, text: t.told[delivery] }
  }
}
