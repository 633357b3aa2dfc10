import { DAY, MINUTE } from '#shared/time'
import { activeIn } from '../alert'
import type { Alert } from '../alert'
import { endingOf, findFaults } from '../faults'
import type { Moment } from '../moment'
import type { AlertState } from '../state'
import { announce } from './announce'
import { followAbsence } from './away'
import { debounce } from './debounce'
import { deliver } from './deliver'
import { group } from './group'
import { followGuests } from './guests'
import { handOver } from './hand-over'
import { inhibit } from './inhibit'
import { isSpent, route } from './route'

/** Past this many alerts that are over and still owed to someone, the oldest are dropped. */
export const MAX_CLOSED = 400
/** For this long after a computer with channels has gone, what nobody here could send waits for it. */
const VIEWER_AWAITED = 7 * DAY

/**
 * From what is wrong to what is sent. Each stage is a pure function, and all of them run each time, so no missed event
 * or forgotten timer can lose a message. `busy` has the audiences with a message on its way.
 */
export function decide(state: AlertState, moment: Moment, busy: ReadonlySet<string>) {
  const { memory, recipients } = state
  const standing = new Map(state.alerts.flatMap(activeIn).map((member) => [member.fault.key, member]))

  const faults = findFaults(state, standing, moment)
  const { confirmed, suspected, firstSeen } = debounce(faults, standing, state.firstSeen, moment)
  const all = new Map(faults.map((fault) => [fault.key, fault]))
  const grouped = group(
    state,
    { all, confirmed, suspected, endingOf: (fault) => endingOf(state, fault, moment) },
    moment,
  )
  const inhibited = grouped.alerts.map((alert) => inhibit(alert, memory, moment))
  const announced = announce(inhibited, suspected, memory, moment)
  const viewers = moment.world.viewers?.() ?? []
  const viewedAt = viewers.some(({ reach }) => reach.critical > 0) ? moment.steady : state.viewedAt
  const isViewed = moment.steady - (viewedAt ?? -Infinity) < VIEWER_AWAITED
  const routed = route([...announced, ...followGuests(state.guests ?? [], moment)], recipients, moment, isViewed)
  const { alerts: placed, owed } = handOver(routed, recipients, busy, moment)
  const [alerts, guests] = [placed.filter(({ guest }) => !guest), placed.filter(({ guest }) => guest)]
  const { sends, away } = deliver(owed, followAbsence(state, alerts, moment), recipients, busy, moment)

  // Another computer is still to see how it ended.
  const lingers = ({ edition, resolved }: Alert) =>
    viewers.length > 0 && edition > 0 && moment.steady - (resolved?.steady ?? 0) < MINUTE
  const kept = alerts.filter((alert) => !isSpent(alert, moment) || lingers(alert))
  const surplus = new Set(kept.filter(({ resolved }) => resolved).slice(0, -MAX_CLOSED))
  const next = { steady: moment.steady, firstSeen, serial: grouped.serial, guests, viewedAt, away }
  return { state: { ...state, ...next, alerts: kept.filter((alert) => !surplus.has(alert)) }, alerts, owed, sends }
}
