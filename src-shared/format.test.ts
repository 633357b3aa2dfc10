import { expect, test, vi } from 'vitest'
import { formatAgo, formatCount, formatDuration, formatElapsed, formatMoney, formatSpan } from './format'
import { DAY, HOUR } from './time'

test.each([
  [formatDuration(0.42, 'en'), '0.4 ms'],
  [formatDuration(999.6, 'en'), '1 s'],
  [formatDuration(59_960, 'en'), '1 min'],
  [formatDuration(200_000, 'en'), '3 min 20 s'],
  [formatDuration(HOUR - 1, 'en'), '1 h'],
  [formatDuration(DAY, 'en'), '24 h'],
  [formatDuration(2 * DAY + 2 * HOUR, 'zh-CN'), '2 天 2 小时'],
  [formatElapsed(95_900, 'zh-CN'), '1 分钟 35 秒'],
  [formatElapsed(-200, 'en'), '0 s'],
  [formatSpan(119_999, 'en'), '119 s'],
  [formatSpan(2 * HOUR - 1, 'en'), '119 min'],
  [formatSpan(2 * DAY, 'en'), '2 d'],
  [formatAgo(DAY, 'zh-CN'), '24 小时前'],
  [formatMoney(0, 'CNY'), '¥0.00'],
  [formatMoney(0.000_042, 'USD'), '$0.000042'],
  [formatMoney(0.042, 'CNY'), '¥0.042'],
  [formatMoney(0.0999, 'CNY'), '¥0.10'],
  [formatMoney(1234.5, 'CNY'), '¥1,234.50'],
  [formatMoney(999.999, 'USD'), '$1,000.00'],
  [formatCount(999), '999'],
  [formatCount(-1_234_567), '-1,234,567'],
  [formatCount(1234.56789), '1,234.568'],
])('writes %s', (written, expected) => expect(written).toBe(expected))

test('loading it makes no Intl formatter, which would slow the start of DSH', async () => {
  const made = vi.spyOn(Intl, 'NumberFormat')
  vi.resetModules()
  await import('./format')
  expect(made).not.toHaveBeenCalled()
  made.mockRestore()
})
