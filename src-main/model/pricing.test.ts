import { expect, test } from 'vitest'
import { pricesSchema } from '#shared/config/prices'
import { resolveSettings } from '#shared/config/resolve'
import { DAY } from '#shared/time'
import { openRig, session, setClock, temporaryHome, usage } from '../activity/testing/rig'
import { noTokens, priceList } from './pricing'

const MILLION = 1_000_000

test.each([
  ['CNY', 'deepseek-v4-flash', '2026-11-04T12:00Z', 5.02],
  ['CNY', 'DeepSeek-Flash', '2026-11-04T01:00Z', 10.04],
  ['CNY', 'deepseek-v4-flash', '2026-11-04T04:00Z', 5.02],
  ['USD', 'deepseek-v4-pro', '2026-11-04T09:59Z', 5.324],
  ['USD', 'deepseek-v4-pro', '2026-11-07T09:00Z', 2.662],
  ['CNY', 'deepseek-v4-flash', '2026-01-01T12:00Z', null],
  ['CNY', 'gpt-9', '2026-11-04T12:00Z', null],
] as const)('a million tokens of each kind in %s on %s at %s cost %s', (currency, model, time, expected) => {
  const tokens = { ...noTokens(), input: MILLION, cacheRead: MILLION, output: MILLION }
  const cost = priceList({ currency, table: [] }).costOf({ model, at: Date.parse(time), ...tokens })
  expect(cost).toEqual(expected && expect.closeTo(expected, 9))
})

test('each usage is priced by the row in force at its time, and an edit applies to the past', async () => {
  const now = setClock('2026-11-04T12:00')
  const row = { model: 'local', cacheHit: 0, cacheMiss: 0 }
  const table = [
    { ...row, from: '2026-11-04', output: 10 },
    { ...row, output: 1 },
    { ...row, currency: 'USD', from: '2026-11-04', output: 99 },
  ]
  const first = await openRig(temporaryHome({ prices: { table } }))
  await first.send([
    session('a', { model: 'local', cwd: '/a', title: 'A' }),
    usage('a', { at: new Date('2026-11-03T23:59:59').getTime(), output: MILLION }),
    session('helper', { model: 'local', cwd: '/a/sub', parent: 'a', subagent: true }),
    usage('helper', { at: new Date('2026-11-04T00:00').getTime(), output: MILLION }),
    session('b', { model: 'mystery', cwd: '/b' }),
    usage('b', { output: MILLION }),
  ])
  await first.close()

  const { activity, ask, context } = await openRig(first.home)
  expect(activity.session('a')!.cost).toEqual({ amount: 11, currency: 'CNY', unpricedModels: [] })
  expect(activity.session('b')!.cost).toEqual({ amount: null, currency: 'CNY', unpricedModels: ['mystery'] })
  expect(activity.today().cost).toEqual({ amount: 10, currency: 'CNY', unpricedModels: ['mystery'] })
  const report = await ask('history.cost', { days: 3 })
  expect(report.days.map(({ day, cost }) => [day, cost.amount])).toEqual([
    ['2026-11-02', null],
    ['2026-11-03', 1],
    ['2026-11-04', 10],
  ])
  expect(report.projects.map(({ cwd, cost }) => [cwd, cost.amount])).toEqual([
    ['/a', 11],
    ['/b', null],
  ])
  expect(report.sessions).toMatchObject([{ id: 'a', title: 'A', tokens: { output: 2 * MILLION } }, { id: 'b' }])

  context.settings.edit([{ path: ['prices', 'table', -1], value: { ...row, model: 'mystery', output: 5 } }])
  expect([activity.totals().cost.amount, (await ask('history.cost', {})).total.cost.amount]).toEqual([16, 16])
  setClock(now + DAY)
  expect(activity.today()).toMatchObject({ tokens: { output: 0 }, cost: { amount: null } })
})

test.each([
  ['2027/3/1', '2027-03-01'],
  ['2027-03-01 08:00', '2027-03-01T08:00'],
  ['2027-03-01T08:00+08:00', '2027-03-01T08:00+08:00'],
  ['2027-02-30', undefined],
  ['03/01/2027', undefined],
  ['2027-03-01T25:00', undefined],
])('a price from %s starts at %s', (from, expected) => {
  const table = [{ model: 'm', from, cacheHit: 0, cacheMiss: 0, output: 0 }]
  const { value, issues } = resolveSettings(pricesSchema, { table }, { language: 'en', env: {} })
  expect(value.table[0]?.from).toBe(expected)
  expect(issues).toMatchObject(expected ? [] : [{ message: expect.stringContaining('such as 2027-03-01') }])
})

test('an alias follows the row of its model, unless it has one of its own', () => {
  const row = (model: string, output: number) => ({ model, cacheHit: 0, cacheMiss: 0, output })
  const { costOf } = priceList({
    currency: 'CNY',
    table: [row('deepseek-v4-flash-vision-exp', 9), row('DeepSeek-Flash', 7)],
  })
  const usage = { at: Date.parse('2026-11-04T12:00Z'), input: 0, cacheRead: 0, cacheWrite: 0, output: 1e6 }
  const models = ['deepseek-flash', 'deepseek-v4-flash', 'deepseek-v4-flash-vision-exp']
  expect(models.map((model) => costOf({ ...usage, model }))).toEqual([7, 7, 9])
})
