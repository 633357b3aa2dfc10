import type { AlertSettings } from '#shared/config/alerts'
import { minutesOf } from '#shared/time-of-day'

/** When the quiet hours that hold `now` end, by the local clock. Null outside them. */
export function quietUntil({ quietHours }: AlertSettings, now: number): number | null {
  if (!quietHours || quietHours.enabled === false) return null
  const [from, to] = [minutesOf(quietHours.from), minutesOf(quietHours.to)]
  const date = new Date(now)
  const minute = date.getHours() * 60 + date.getMinutes()
  const quiet = from <= to ? minute >= from && minute < to : minute >= from || minute < to
  if (!quiet) return null
  const end = date.setHours(minute < to ? 0 : 24, to, 0, 0)
  // In the hour that repeats when summer time ends, the date names its first occurrence.
  return end > now ? end : end + 3_600_000
}
