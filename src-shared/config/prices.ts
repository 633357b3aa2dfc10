import * as z from 'zod/mini'
import { flag, section } from './fields'

export const CURRENCIES = ['CNY', 'USD'] as const
export type Currency = (typeof CURRENCIES)[number]

/** Other names under which a model is served and billed. DSH 0.1.0-rc.8 reports `deepseek-v4-flash`. */
export const MODEL_ALIASES = new Map([['deepseek-flash', ['deepseek-v4-flash', 'deepseek-v4-flash-vision-exp']]])

const MAX_PRICE_ROWS = 500

const TIME = /^(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/
const NOT_A_DATE = {
  en: 'must be a date such as 2027-03-01, or a time such as 2027-03-01T08:00+08:00',
  'zh-CN': '应为日期（如 2027-03-01）或时间（如 2027-03-01T08:00+08:00）',
}

/** `2027/3/1 08:00` can mean only one thing. */
const toIso = (typed: string) =>
  typed.trim().replace(/^(\d{4})[-/.](\d\d?)[-/.](\d\d?)( ?)/, (_, year, month, day, space) => {
    return `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}${space && 'T'}`
  })

const isTime = (text: string) =>
  z.regexes.date.test(text.slice(0, 10)) && TIME.test(text.slice(10)) && !Number.isNaN(Date.parse(text))

/** Prices are per million tokens. */
const priceRow = z.lazy(() => {
  const price = z.number().check(z.gte(0), z.lte(1_000_000))
  const hour = z.int().check(z.gte(0), z.lte(23))
  const startTime = z.string().check(z.overwrite(toIso), z.refine(isTime, { params: NOT_A_DATE }))
  return z.strictObject({
    model: z.string().check(z.trim(), z.minLength(1), z.maxLength(200)),
    /** The date or time from which it holds, local unless it has an offset. Left out, it has always held. */
    from: z.optional(startTime),
    /** Left out, the row is in the chosen currency. */
    currency: z.optional(z.enum(CURRENCIES)),
    cacheHit: price,
    cacheMiss: price,
    output: price,
    /** In these hours of the day, the prices are multiplied by `factor`. */
    peak: z.optional(
      z.strictObject({ factor: price, utcHours: z.array(hour).check(z.maxLength(24)), weekdaysOnly: flag(false) }),
    ),
  })
})

export const pricesSchema = section({
  currency: z._default(z.enum(CURRENCIES), 'CNY'),
  /** The user's own rows. One that is in force wins over the built-in rows of its model. */
  table: z._default(z.array(priceRow).check(z.maxLength(MAX_PRICE_ROWS)), []),
})

export type PriceRow = z.output<typeof priceRow>
export type Prices = z.output<typeof pricesSchema>
