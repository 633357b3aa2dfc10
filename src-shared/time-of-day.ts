/** Minutes since midnight, of a valid time such as "22:00". */
export function minutesOf(time: string): number {
  const [hours = 0, minutes = 0] = time.split(/[:：]/).map(Number)
  return (hours % 24) * 60 + minutes
}

/**
 * That local time, `days` after the day of `at`. When summer time skips it, it comes as much later as the clock jumped.
 * When it comes twice, this is the first.
 */
export function timeOnDay(time: string, at: number, days = 0): number {
  const day = new Date(at)
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + days, 0, minutesOf(time)).getTime()
}

/** The last time that the local clock showed it. */
export function latestAt(time: string, now: number): number {
  const today = timeOnDay(time, now)
  return today <= now ? today : timeOnDay(time, now, -1)
}
