import type { Currency, PriceRow } from '#shared/config/prices'

// From https://api-docs.deepseek.com/quick_start/pricing and its Chinese page, as they stood in October 2026.
const FROM = '2026-09-10T04:00:00Z'
const PEAK = { factor: 2, utcHours: [1, 2, 3, 6, 7, 8, 9], weekdaysOnly: true }

const row = (model: string, currency: Currency, cacheHit: number, cacheMiss: number, output: number) => ({
  model,
  from: FROM,
  currency,
  cacheHit,
  cacheMiss,
  output,
  peak: PEAK,
})

export const BUILT_IN_PRICES: PriceRow[] = [
  row('deepseek-flash', 'CNY', 0.02, 1, 4),
  row('deepseek-flash', 'USD', 0.003, 0.15, 0.6),
  row('deepseek-v4-pro', 'CNY', 0.15, 4.5, 13.5),
  row('deepseek-v4-pro', 'USD', 0.022, 0.66, 1.98),
]
