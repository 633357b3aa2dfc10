import { expect, test } from 'vitest'
import { DAY } from '#shared/time'
import { createFormat } from './format'
import { timeTicks } from './time-axis'

const en = createFormat('en')
const zh = createFormat('zh-CN')

test.each([
  [zh.duration(200_000), '3 分钟 20 秒'],
  [en.percent(1 / 5000), '<0.1%'],
  [en.percent(0.9999), '99.9%'],
  [en.percent(1), '100%'],
  [en.bytes(0), '0 B'],
  [en.bytes(3000), '2.93 KiB'],
  [zh.compact(12_345), '1.23万'],
  [en.age(5000, 4000), 'just now'],
  [en.cost({ amount: 0.0042, currency: 'USD', unpricedModels: [] }), '$0.0042'],
  [en.cost({ amount: 12, currency: 'CNY', unpricedModels: ['x'] }), '¥12.00+'],
  [en.cost({ amount: null, currency: 'CNY', unpricedModels: ['x'] }), 'unpriced'],
])('writes %s', (written, expected) => expect(written).toBe(expected))

test('a missing value is never 0', () => {
  for (const format of [en.number, en.compact, en.percent, en.bytes, en.duration, en.time]) {
    expect([format(null), format(undefined), format(NaN)]).toEqual(['–', '–', '–'])
  }
})

test('the ticks of a month are local midnights', () => {
  const from = new Date(2027, 2, 5, 13).getTime()
  const { ticks } = timeTicks(from, from + 30 * DAY, 7, en)
  expect(ticks.map((at) => new Date(at).getHours())).toEqual([0, 0, 0, 0, 0, 0])
})
