import type { Currency } from './config/prices'
import type { Language } from './messages/define'
import { timeMessages } from './messages/time'
import { DAY, HOUR, MINUTE, SECOND } from './time'

/** A measured time, in two units at most: 412 ms, 1.25 s, 3 min 20 s. */
export function formatDuration(ms: number, language: Language): string {
  const t = timeMessages[language]
  if (ms < 999.5) return (ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)) + t.ms
  if (ms < 59_950) return Number((ms / SECOND).toFixed(ms < 10 * SECOND ? 2 : 1)) + t.s
  const whole = Math.round(ms / SECOND) * SECOND
  const pair = (big: number, bigUnit: string, small: number, smallUnit: string) => {
    const rest = Math.floor((whole % big) / small)
    return Math.floor(whole / big) + bigUnit + (rest ? ` ${rest}${smallUnit}` : '')
  }
  if (whole < HOUR) return pair(MINUTE, t.m, SECOND, t.s)
  return whole < 2 * DAY ? pair(HOUR, t.h, MINUTE, t.m) : pair(DAY, t.d, HOUR, t.h)
}

/** The largest whole unit that fits twice: 90 s, 3 min, 36 h. */
export function formatSpan(ms: number, language: Language): string {
  const t = timeMessages[language]
  if (ms < 2 * MINUTE) return Math.max(0, Math.floor(ms / SECOND)) + t.s
  if (ms < 2 * HOUR) return Math.floor(ms / MINUTE) + t.m
  return ms < 2 * DAY ? Math.floor(ms / HOUR) + t.h : Math.floor(ms / DAY) + t.d
}

/** How long something has lasted, in whole seconds: 7 s, 3 min 20 s. */
export const formatElapsed = (ms: number, language: Language): string =>
  ms < MINUTE ? formatSpan(ms, language) : formatDuration(ms - (ms % SECOND), language)

export const formatAgo = (ms: number, language: Language): string =>
  timeMessages[language].ago(formatSpan(ms, language))

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB']

/** A size in the largest unit that fits. */
export function scaleBytes(bytes: number): [amount: number, unit: string] {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10))
  return [bytes / 1024 ** power, BYTE_UNITS[power]!]
}

/** Three digits are as many as the eye takes in. A whole part is never cut. */
export const toDigits = (value: number, digits = 3): number =>
  Math.abs(value) >= 10 ** (digits - 1) ? Math.round(value) : Number(value.toPrecision(digits))

/** Making an `Intl` formatter is slow, so each is made on first use. */
export function lazily(make: () => { format(value: number): string }): (value: number) => string {
  let formatter: ReturnType<typeof make> | undefined
  return (value) => (formatter ??= make()).format(value)
}

/** Not by `Intl`, whose first use would be a fifth of the time that `belfry status` takes. */
const grouped = (digits: string) => digits.replace(/\B(?=(\d{3})+(?!\d))/g, ',')

/** 1,234 in both languages. */
export const formatCount = (count: number): string => grouped(String(Number(count.toFixed(3))))

const CURRENCY_SIGNS: Record<Currency, string> = { CNY: '¥', USD: '$' }
const twoDigits = lazily(() => new Intl.NumberFormat('en', { maximumSignificantDigits: 2 }))

/** ¥1,234.50 in both languages. A small amount keeps two digits, so that it never reads as nothing: $0.0042. */
export const formatMoney = (amount: number, currency: Currency): string =>
  CURRENCY_SIGNS[currency] + (amount > 0 && amount < 0.0995 ? twoDigits(amount) : grouped(amount.toFixed(2)))
