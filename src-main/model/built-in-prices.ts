import type { Currency, PriceRow } from '#shared/config/prices'

// From https://api-docs.deepseek.com/quick_start/pricing and its Chinese page, as they stood in October 2026.
const FROM = '2026-09-10T04:00:00Z'
const PEAK = { factor: 2, utcHours: [1, 2, 3, 6, 7, 8, 9], weekdaysOnly: true }

/** DeepSeek serves and bills the two older names as `deepseek-flash`. DSH 0.1.0-rc.8 reports `deepseek-v4-flash`. */
const FLASH = ['deepseek-flash', 'deepseek-v4-flash', 'deepseek-v4-flash-vision-exp']
const PRO = ['deepseek-v4-pro']

const rows = (models: string[], currency: Currency, cacheHit: number, cacheMiss: number, output: number) =>
  models.map((model) => ({ model, from: FROM, currency, cacheHit, cacheMiss, output, peak: PEAK }))

export const BUILT_IN_PRICES: PriceRow[] = [
  ...rows(FLASH, 'CNY', 0.02, 1, 4),
  ...rows(FLASH, 'USD', 0.003, 0.15, 0.6),
  ...rows(PRO, 'CNY', 0.15, 4.5, 13.5),
  ...rows(PRO, 'USD', 0.022, 0.66, 1.98),
]
