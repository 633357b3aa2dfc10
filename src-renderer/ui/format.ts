import type { Cost } from '#shared/api/activity'
import {
  formatAgo,
  formatDuration,
  formatElapsed,
  formatMoney,
  formatSpan,
  lazily,
  scaleBytes,
  toDigits,
} from '#shared/format'
import { kitMessages } from '#shared/messages/dashboard-kit'
import type { Language } from '#shared/messages/define'
import { SECOND } from '#shared/time'
import { useLanguage } from '../store/language'

/** Stands for a value that is not known, which is never shown as 0. */
export const MISSING = '–'

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const CALENDAR = { month: 'short', day: 'numeric' } as const

const orMissing =
  <Rest extends unknown[]>(format: (value: number, ...rest: Rest) => string) =>
  (value: number | null | undefined, ...rest: Rest) =>
    value == null || !Number.isFinite(value) ? MISSING : format(value, ...rest)

const isToday = (at: number) => new Date(at).toDateString() === new Date().toDateString()

export function createFormat(language: Language) {
  const m = kitMessages[language]
  const numbers = (options: Intl.NumberFormatOptions) => lazily(() => new Intl.NumberFormat(language, options))
  const dates = (options: Intl.DateTimeFormatOptions) => lazily(() => new Intl.DateTimeFormat(language, options))
  const plain = numbers({ maximumFractionDigits: 2 })
  const tiny = numbers({ maximumSignificantDigits: 2 })
  const time = dates({ ...CLOCK, second: '2-digit' })
  const dateTime = dates({ ...CALENDAR, ...CLOCK })
  const dateAndSecond = dates({ ...CALENDAR, ...CLOCK, second: '2-digit' })

  return {
    number: orMissing((value) => (Math.abs(value) < 0.1 ? tiny(value) : plain(value))),
    /** Tokens and other large counts: 12.3K, 1.23万. */
    compact: orMissing(numbers({ notation: 'compact', maximumSignificantDigits: 3 })),
    /** Takes a share from 0 to 1. Only none is 0%, and only all is 100%. */
    percent: orMissing((share) => {
      if (share > 0 && share < 0.001) return '<0.1%'
      return `${share > 0.999 && share < 1 ? 99.9 : Number((share * 100).toFixed(1))}%`
    }),
    wholePercent: orMissing((share) => `${Math.round(share * 100)}%`),
    bytes: orMissing((bytes) => {
      const [amount, unit] = scaleBytes(bytes)
      return `${toDigits(amount)} ${unit}`
    }),
    duration: orMissing((ms) => formatDuration(ms, language)),
    elapsed: orMissing((ms) => formatElapsed(ms, language)),
    span: orMissing((ms) => formatSpan(ms, language)),
    age: orMissing((at, now: number) => (now - at < 2 * SECOND ? m.justNow : formatAgo(now - at, language))),
    time: orMissing(time),
    clock: orMissing(dates(CLOCK)),
    date: orMissing(dates(CALENDAR)),
    dateTime: orMissing(dateTime),
    full: orMissing(dates({ year: 'numeric', ...CALENDAR, ...CLOCK, second: '2-digit' })),
    /** The time alone today, and with its date before that. */
    moment: orMissing((at) => (isToday(at) ? time(at) : dateTime(at))),
    /** The same, always with seconds. */
    exact: orMissing((at) => (isToday(at) ? time(at) : dateAndSecond(at))),
    money: orMissing(formatMoney),
    /** A "+" marks an amount that leaves out models with no price. */
    cost({ amount, currency, unpricedModels }: Cost): string {
      if (amount === null) return unpricedModels.length ? m.unpriced : MISSING
      return formatMoney(amount, currency) + (unpricedModels.length ? '+' : '')
    },
  }
}

export type Format = ReturnType<typeof createFormat>

const FORMATS: Record<Language, Format> = { en: createFormat('en'), 'zh-CN': createFormat('zh-CN') }

export const useFormat = (): Format => FORMATS[useLanguage()]
