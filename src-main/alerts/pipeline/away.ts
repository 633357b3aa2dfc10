import { MINUTE } from '#shared/time'
import type { Alert } from '../alert'
import type { Moment } from '../moment'

/** A time away in which an alert was raised or resolved. `to` is null until they are back. */
export interface Absence {
  from: number
  to: number | null
  toasted: boolean
  dismissed?: boolean
}

/** Under `belfry serve`, away is not watching. */
export function isAway({ settings, world }: Moment): boolean {
  const { desktop, watching } = world.presence()
  return desktop ? desktop.locked || desktop.idleMs >= settings.awayAfterMinutes * MINUTE : !watching
}

/** With no desktop, a look at another tab is an absence too, so a short one gets no summary. */
export function endAbsence(away: Absence | null, { now, world, settings }: Moment): Absence | null {
  if (!away || away.to !== null) return away
  const toasted = world.presence().watching || !settings.toasts
  return world.hasDesktop || now - away.from >= MINUTE ? { ...away, to: now, toasted } : null
}

/** Begins an absence at the first news while the person is away, and ends it when they are back. */
export function followAbsence(before: { away: Absence | null; alerts: Alert[] }, alerts: Alert[], moment: Moment) {
  const stateOf = ({ id, edition, resolved }: Alert) => `${id} ${edition > 0} ${resolved !== null}`
  const known = new Set(before.alerts.map(stateOf))
  const news = alerts.filter((alert) => alert.edition > 0 && !known.has(stateOf(alert)))
  const going = before.away?.to === null ? before.away : undefined
  if (!going && news.length === 0) return before.away
  if (!isAway(moment)) return endAbsence(before.away, moment)

  const { desktop, unwatchedSince = moment.now } = moment.world.presence()
  return going ?? { from: desktop ? moment.now - desktop.idleMs : unwatchedSince, to: null, toasted: false }
}
