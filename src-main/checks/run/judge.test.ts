import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { createCapture } from './capture'
import { createJudge } from './judge'

const judge = (rules, data, { variables = [], fields = undefined, language = 'en', ...reading }: any = {}) =>
  createJudge({ kind: 'http', expect: rules, fields } as any, createCapture(variables))({ data, ...reading }, language)

describe('expect', () => {
  it.each([
    [{ max: 80 }, undefined, 'x is missing'],
    [{ max: 80 }, null, 'x is null, not a number'],
    [{ max: 80 }, '', 'x is "", not a number'],
    [{ max: 80 }, 'N/A', 'x is "N/A", not a number'],
    [{ max: 80 }, [], 'x is [], not a number'],
    [{ max: 80 }, true, 'x is true, not a number'],
    [{ max: 80 }, NaN, 'x is "NaN", not a number'],
    [{ max: 80 }, 80.5, 'x 80.5 is above 80'],
    [{ max: 80 }, '78', ''],
    [{ max: 80 }, 0, ''],
    [{ min: 20, max: 20 }, 20, ''],
    [{ min: 20 }, 12, 'x 12 is below 20'],
    [{ equals: null }, undefined, 'x is missing'],
    [{ equals: null }, null, ''],
    [{}, undefined, 'x is missing'],
    [{ equals: 1 }, '1', 'x is "1", expected 1'],
    [{ equals: { a: 1, b: [1, 2] } }, { b: [1, 2], a: 1 }, ''],
    [{ equals: [1, 2] }, [2, 1], 'x is [2,1], expected [1,2]'],
    [{ exists: true }, null, 'x is missing'],
    [{ exists: false, min: 5 }, null, ''],
    [{ exists: false }, 0, 'x should be absent, but is 0'],
    [{ contains: 'a,b' }, ['a', 'b'], ''],
    [{ contains: 'OK' }, 'ok', 'x does not contain "OK": "ok"'],
    [{ includes: ['8080', 22] }, [8080], 'x lacks 22'],
    [{ excludes: 'gdb' }, ['sh', 'gdb'], 'x contains "gdb"'],
    [{ includes: 'a' }, 'a', 'x is "a", not a list'],
  ])('%j against %j', (rule, x, reason) => {
    const verdict = judge({ x: rule }, { x })
    expect([verdict.state, verdict.reasons.join()]).toEqual([reason ? 'failing' : 'ok', reason])
  })

  it.each([
    ['battery', 12, 20, 'battery 12% is below 20%'],
    ['battery_level', 0, 15, 'battery_level 0% is below 15%'],
    ['电量', 9, 30, '电量 9% is below 30%'],
    ['battery', 19.6, 20, 'battery 19.6 is below 20'],
    ['battery', 21, 22, 'battery 21 is below 22'],
    ['battery', 0, 0.2, 'battery 0 is below 0.2'],
    ['battery', 90, 3300, 'battery 90 is below 3300'],
    ['battery_volts', 19, 20, 'battery_volts 19 is below 20'],
  ])('gives a charge its unit, and not what may be volts: %s %d', (name, value, min, reason) => {
    expect(judge({ [name]: { min } }, { [name]: value }).reasons).toEqual([reason])
  })

  it('follows paths as the earlier plugin did, and never into a prototype', () => {
    const data = { a: [{ b: 'four' }], nil: null }
    const rules = { 'a[0].b': { equals: 'four' }, 'a.0..b.length': { equals: 4 }, 'a.length': { max: 1 }, '': {} }
    expect(judge(rules, data).state).toBe('ok')
    expect(judge({ 'nil.x': {}, 'a.constructor': {} }, data).faults).toEqual(['nil.x:missing', 'a.constructor:missing'])
  })

  it('shows a pick that found nothing, and names its path', () => {
    const verdict = judge({ x: { equals: null } }, { x: undefined }, { fields: { x: 'power.level' } })
    expect(verdict).toMatchObject({ data: { x: null }, reasons: ['x (power.level) is missing'] })
  })

  it('is unknown where a sensor is absent, unless something else fails', () => {
    const rules = { 'battery.percent': { min: 20 }, cpu: { max: 50 } }
    const unavailable = { battery: 'no battery' }
    expect(judge(rules, { cpu: 5 }, { unavailable })).toMatchObject({ state: 'unknown', reasons: ['no battery'] })
    expect(judge(rules, { cpu: 99 }, { unavailable })).toMatchObject({ state: 'failing', faults: ['cpu:max'] })
  })

  it('shows of an unshown list only what was asked about', () => {
    const verdict = judge(
      { running: { includes: ['a', 'z'] } },
      {},
      { unshown: { running: ['a', 'private'] }, language: 'zh-CN' },
    )
    expect(verdict).toMatchObject({ reasons: ['running 中没有 "z"'], expectations: [{ value: ['a'], ok: false }] })
  })
})

describe('what is kept', () => {
  it('judges real values and keeps no secret', () => {
    const data = {
      api_key: 'k-1234',
      note: 'Bearer abcdef123456',
      picked: 'p-5678',
      echo: 'got HUNTER22',
      big: `${'x'.repeat(1e6)}END`,
    }
    const rules = {
      api_key: { equals: 'k-9999' },
      picked: { equals: 'p-5678' },
      big: { contains: 'END' },
      echo: { equals: 'hunter22' },
    }
    const variables = [{ value: 'hunter22', shownAs: '${env:PW}' }]
    const verdict = judge(rules, data, { variables, fields: { picked: 'auth.token' } })
    expect(verdict.faults).toEqual(['api_key:equals', 'echo:equals'])
    expect(verdict.data).toMatchObject({ api_key: '***', picked: '***', echo: 'got ${env:PW}' })
    expect(JSON.stringify(verdict)).not.toMatch(/k-1234|k-9999|abcdef123456|p-5678|hunter22/i)
    expect(verdict.data.big).toHaveLength(1200)
  })

  it('keeps the plain values beside a huge branch', () => {
    const rows = Array.from({ length: 1000 }, () => Array.from({ length: 100 }, () => 'x'.repeat(500)))
    const { data } = judge({}, { rows, battery: 12 })
    expect(data.battery).toBe(12)
    expect(JSON.stringify(data).length).toBeLessThan(20_000)
  })

  it('bounds any data and never throws', () => {
    const rules = { a: { min: 0, contains: 'x', includes: 1 }, '': { equals: 1 } }
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 10 })), (data) => {
        const verdict = judge(rules, data)
        expect(JSON.stringify(verdict.data).length).toBeLessThan(100_000)
        expect(verdict.reasons.join()).not.toMatch(/\n/)
      }),
      { seed: 1 },
    )
  })
})
