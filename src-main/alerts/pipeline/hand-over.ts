import { SECOND } from '#shared/time'
import type { ToldNotice } from '#shared/wire/relay'
import type { Alert } from '../alert'
import type { Moment } from '../moment'
import { RANK, rankOf } from '../reach'
import { ELSEWHERE, keyOfChannel } from '../recipients'
import type { Recipient } from '../recipients'
import { afterSend } from './deliver'
import { isHushed, remindAtAfter } from './route'
import type { Notice, Owed } from './route'

// The channels of a computer that shows this one are one more audience, `ELSEWHERE`. It and this computer's channels
// to a person lead to the same phone, so what either has told counts for both. A webhook always gets its own.

/** How long this computer's channels wait for the other's, which may be asleep or dead. */
const HOLD = 15 * SECOND

interface Scene {
  own: Owed[]
  recipients: Record<string, Recipient>
  busy: ReadonlySet<string>
  moment: Moment
}

const sent = (notice: Notice, audience: string, moment: Moment) =>
  afterSend([notice.alert], { audience, notices: [notice] }, true, moment)[0]!

function hasHeard({ alert, event }: Notice, audience: string): boolean {
  const hearing = alert.heard[audience]
  return event === 'resolved' ? hearing?.end === 'done' : (hearing?.told ?? 0) >= alert.edition
}

/** That of the best channel which is owed this alert, and is not known to fail. */
function ownRank(alert: Alert, { own, recipients, moment }: Scene): number {
  const ranks = own.map(({ audience: { key }, notices }) => {
    const { channel, failures = 0, nextAt = 0 } = recipients[key] ?? {}
    const isFailing = alert.heard[key]?.failures || (failures > 0 && nextAt > moment.steady)
    const isOwed = notices.some((notice) => notice.alert.id === alert.id)
    const entry = moment.world.channels().find(({ id }) => id === channel?.id)
    return entry && isOwed && !isFailing ? rankOf(entry, moment.world) : RANK.none
  })
  return Math.max(RANK.none, ...ranks)
}

/** Decides whether another computer is asked to send this notice. */
function place(notice: Notice, scene: Scene): Alert {
  const { alert, event, told } = notice
  const { own, busy, moment } = scene
  const { severity, edition } = alert
  const known = alert.asked?.edition === edition && alert.asked.event === event ? alert.asked : undefined
  const waited = known ? moment.steady - known.at : 0
  const able = (moment.world.viewers?.() ?? []).filter(({ reach }) => reach[severity] > RANK.none)
  // Each has its turn, as the best may be asleep.
  const viewer = able.sort((a, b) => b.reach[severity] - a.reach[severity])[Math.floor(waited / HOLD) % able.length]
  const theirs = viewer?.reach[severity] ?? RANK.none

  const counts = ({ audience }: Owed) => audience.reader === 'person' || theirs <= RANK.program
  if (own.some((one) => counts(one) && hasHeard(notice, one.audience.key)))
    return { ...sent(notice, ELSEWHERE, moment), asked: undefined }

  const ours = ownRank(alert, scene)
  const mayBeOnItsWay = !known?.isOpen && own.some((one) => counts(one) && busy.has(one.audience.key))
  // The end goes where the beginning went.
  const endsHere = event === 'resolved' && !alert.wasToldElsewhere && ours > RANK.none
  const isOpen = theirs > ours && !mayBeOnItsWay && !endsHere && (waited < HOLD || ours < RANK.person)
  if (!viewer || !isOpen) return { ...alert, asked: known && { ...known, isOpen: false } }
  return { ...alert, asked: { viewer: viewer.hub, edition, event, told, at: known?.at ?? moment.steady, isOpen } }
}

/** Has each message to a person go by one computer: the one with the better channel, or else whichever can. */
export function handOver(
  routed: { alerts: Alert[]; owed: Owed[] },
  recipients: Scene['recipients'],
  busy: Scene['busy'],
  moment: Moment,
): typeof routed {
  const owed = routed.owed.filter(({ audience }) => audience.key !== ELSEWHERE)
  const elsewhere = routed.owed.find(({ audience }) => audience.key === ELSEWHERE)
  const isViewed = !!moment.world.viewers?.().length
  if (!elsewhere && !isViewed) return routed

  const scene = { own: owed.filter(({ audience }) => audience.reader !== 'desk'), recipients, busy, moment }
  const notices = new Map(elsewhere?.notices.map((notice) => [notice.alert.id, notice]))
  const alerts = routed.alerts.map((before) => {
    if (before.guest || !before.edition) return before
    const notice = notices.get(before.id)
    const alert = notice ? place(notice, scene) : { ...before, asked: undefined }
    // The other computer toasts it, and that is what a reminder follows.
    const isShown = isViewed && !isHushed(alert, moment)
    return isShown ? { ...alert, remindAt: remindAtAfter(alert, alert.edition, moment) } : alert
  })
  const held = new Set(alerts.flatMap(({ id, asked }) => (asked?.isOpen && moment.steady - asked.at < HOLD ? id : [])))
  const unheld = (one: Owed) => ({ ...one, notices: one.notices.filter(({ alert }) => !held.has(alert.id)) })
  return { alerts, owed: owed.map((one) => (one.audience.reader === 'person' ? unheld(one) : one)) }
}

/** Another computer has sent these. It may say so late, and more than once. */
export function afterToldElsewhere(
  alerts: Alert[],
  told: ToldNotice[],
  recipients: Scene['recipients'],
  moment: Moment,
) {
  return alerts.map((alert) => {
    const { edition = 0, event = 'raised' } = told.find((notice) => notice.alert === alert.id) ?? {}
    const isNews = (key: string) => {
      const hearing = alert.heard[key]
      return !!hearing && (event === 'resolved' ? hearing.end === 'due' : hearing.told < edition)
    }
    if (!edition || edition > alert.edition || !isNews(ELSEWHERE)) return alert
    const toPeople = moment.world
      .channels()
      .flatMap(({ id, kind }) => (kind === 'webhook' ? [] : (keyOfChannel(recipients, id) ?? [])))
    const notices = [{ alert: { ...alert, edition }, event, told: 0 }]
    return [ELSEWHERE, ...toPeople.filter(isNews)].reduce<Alert>(
      (next, audience) => afterSend([next], { audience, notices }, true, moment)[0]!,
      { ...alert, wasToldElsewhere: true },
    )
  })
}
