import type { AlertView } from '#shared/api/alerts'
import { fullId, labelled } from '#shared/computer-ids'
import type { ToldNotice } from '#shared/wire/relay'
import type { SharedAlert } from '#shared/wire/relay-rows'
import { isSilenced } from '../alert'
import type { Alert, Guest } from '../alert'
import type { Moment } from '../moment'
import { TOAST } from '../recipients'

// Another computer's alerts are decided there. Here they join the pipeline at `route`: they are toasted like this
// computer's own, and go to its channels only when that computer asks.

const NEVER = Number.MAX_SAFE_INTEGER
const DECIDED_THERE = { members: {}, related: [], openedAt: 0, unansweredSince: 0, reminders: 0, remindAt: null }

function messageOf({ ask, edition }: SharedAlert, before: Guest['message']): Guest['message'] {
  if (!ask) return before && { ...before, isAsked: false }
  const isSame = before?.edition === edition && before.event === ask.event
  return { edition, event: ask.event, isAsked: true, sentTo: isSame ? before.sentTo : [] }
}

function guestOf(computer: string, row: SharedAlert, before: Alert | undefined, { steady }: Moment): Alert {
  const { edition, news, isOver, ask: _ask, ...view } = row
  const { severity, waitingOnPerson, count, raisedAt, resolvedAt, acknowledgedAt, snoozedUntil, muted } = view
  const asThere = { severity, waitingOnPerson, count, raisedAt, acknowledgedAt, snoozedUntil, muted, edition }
  return {
    id: fullId(view.id, computer),
    guest: { computer, view, message: messageOf(row, before?.guest?.message) },
    ...asThere,
    // Never this very moment, so that one which is over already is not toasted as news.
    news: { edition: news, at: -1 },
    resolved: resolvedAt === null ? null : { at: resolvedAt, steady, ending: view.ending ?? 'expired' },
    calmAt: isOver ? 0 : NEVER,
    heard: before?.heard ?? {},
    ...DECIDED_THERE,
  }
}

/** The other computers' alerts as they are now. Those of a lost one stay, so that its return toasts none again. */
export function followGuests(before: Alert[], moment: Moment): Alert[] {
  const known = new Map(before.map((alert) => [alert.id, alert]))
  return (moment.world.computers?.() ?? []).flatMap(({ id, alerts }) => {
    const rows = alerts()?.filter(({ kind }) => !moment.settings.ignore.includes(kind))
    if (rows) return rows.map((row) => guestOf(id, row, known.get(fullId(row.id, id)), moment))
    return before.flatMap(({ guest, ...alert }) => {
      if (guest?.computer !== id) return []
      return { ...alert, guest: { ...guest, message: guest.message && { ...guest.message, isAsked: false } } }
    })
  })
}

/** What a channel is owed of a guest. Once one has it, the others get it too, though its computer has stopped asking. */
export function eventFor(alert: Alert, audience: string): ToldNotice['event'] | undefined {
  const message = alert.guest?.message
  if (!message || message.sentTo.includes(audience)) return undefined
  const isCurrent = message.edition === alert.edition && (message.event === 'resolved') === !!alert.resolved
  return message.isAsked || (message.sentTo.length > 0 && isCurrent && !isSilenced(alert)) ? message.event : undefined
}

export function afterGuestSend(guests: Alert[], audience: string, notices: { alert: Alert; event: string }[]): Alert[] {
  return guests.map((alert) => {
    const { guest } = alert
    const notice = notices.find((one) => one.alert.id === alert.id)
    const isIt = notice && notice.alert.edition === guest?.message?.edition && notice.event === guest.message.event
    if (!isIt || !guest.message) return alert
    return { ...alert, guest: { ...guest, message: { ...guest.message, sentTo: [...guest.message.sentTo, audience] } } }
  })
}

/** What has been sent, and is still asked for, so its computer does not know yet. */
export function toReport(guests: Alert[]): { from: string; notice: ToldNotice; audience: string }[] {
  return guests.flatMap(({ guest }) => {
    const audience = guest?.message?.sentTo[0]
    if (!guest?.message?.isAsked || !audience) return []
    const { edition, event } = guest.message
    return { from: guest.computer, notice: { alert: guest.view.id, edition, event }, audience }
  })
}

/** Time alone may bring a toast or a message of it. */
export const isAwaited = (alert: Alert, { world }: Moment): boolean =>
  !!alert.guest?.message?.isAsked ||
  (world.hasDesktop && !alert.resolved && !isSilenced(alert) && (alert.heard[TOAST]?.told ?? 0) < alert.edition)

/** As a toast or a message tells of it: with its computer's name, and with full ids. */
export function describeGuest({ computer, view }: Guest): AlertView {
  return {
    ...view,
    id: fullId(view.id, computer),
    title: labelled(view.title, { computer }),
    session: view.session && fullId(view.session, computer),
    request: view.request && fullId(view.request, computer),
  }
}
