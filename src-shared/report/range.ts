import { REPORT_LIMITS } from '../api/report'
import type { Span } from '../api/report'
import { isTimeOfDay } from '../config/alerts'
import type { Language } from '../messages/define'
import { reportMessages } from '../messages/report'
import { DAY, HOUR, MINUTE, SECOND } from '../time'
import { latestAt, timeOnDay } from '../time-of-day'

const UNITS: [names: RegExp, ms: number][] = [
  [/^(s|secs?|seconds?|秒)$/, SECOND],
  [/^(m|mins?|minutes?|分钟?)$/, MINUTE],
  [/^(h|hrs?|hours?|小时)$/, HOUR],
  [/^(d|days?|天)$/, DAY],
  [/^(w|weeks?|周)$/, 7 * DAY],
]
const LENGTH = /(\d+(?:\.\d+)?) ?(\p{L}+) ?/guy
const DATE = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[t ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(z|[+-]\d\d:?\d\d)?)?$/

function readLength(text: string): number | undefined {
  const parts = [...text.matchAll(LENGTH)]
  if (!text || parts.map(([whole]) => whole).join('') !== text) return undefined
  const unitOf = (name: string) => UNITS.find(([names]) => names.test(name))?.[1] ?? NaN
  const ms = parts.reduce((sum, [, amount, name]) => sum + Number(amount) * unitOf(name!), 0)
  return Number.isNaN(ms) ? undefined : Math.round(ms)
}

function readDate(text: string): number | undefined {
  const match = DATE.exec(text)
  if (!match) return undefined
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map((part) => +(part ?? 0))
  const exists = month >= 1 && month <= 12 && new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day
  if (!exists || year < 1970 || hour > 23 || minute > 59 || second >= 60) return undefined
  const fields = [year, month - 1, day, hour, minute, 0, Math.round(second * SECOND)] as const
  const zone = match[7]
  if (!zone) return new Date(...fields).getTime()
  const offset = zone === 'z' ? 0 : Number(zone.slice(1, 3)) * HOUR + Number(zone.slice(-2)) * MINUTE
  return Date.UTC(...fields) + (zone.startsWith('-') ? offset : -offset)
}

/** A length before now, the last time that the clock showed a time, or a date. Undefined for anything else. */
export function readTime(typed: string, now: number): number | undefined {
  const text = typed.normalize('NFKC').trim().toLowerCase()
  if (isTimeOfDay(text)) return latestAt(text, now)
  const length = readLength(text)
  return length === undefined ? readDate(text) : now - length
}

/** It ends now at the latest. Throws words fit to show. */
export function reportSpan(asked: Partial<Span> & { spanMs?: number }, now: number, language: Language): Span {
  const { errors } = reportMessages[language]
  const to = Math.min(asked.to ?? now, now)
  const from = asked.from ?? to - (asked.spanMs ?? 12 * HOUR)
  if (from >= to) throw new Error(errors.order)
  // The caller read its clock a little earlier.
  if (to - from > REPORT_LIMITS.days * DAY + MINUTE) throw new Error(errors.tooLong(REPORT_LIMITS.days))
  return { from, to }
}

/** From 18:00 yesterday until noon today. */
export const lastNight = (now: number): Span => ({ from: timeOnDay('18:00', now, -1), to: timeOnDay('12:00', now) })
