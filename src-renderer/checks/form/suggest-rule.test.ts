import { expect, test } from 'vitest'
import { ruleFor, withOperator } from './suggest-rule'

test.each([
  ['battery', 87, 'min', '20'],
  ['battery.percentage', 0.87, 'min', '0.2'],
  ['battery.voltage', 24.6, 'min', '20'],
  ['battery.temperature', 35, 'max', '42'],
  ['wifi.rssi', -60, 'min', '-72'],
  ['memory.usedPercent', 41, 'max', '90'],
  ['ageSeconds', 0, 'max', '60'],
  ['errors', 0, 'max', '0'],
  ['_status', 200, 'equals', '200'],
  ['mode', 'auto', 'equals', '"auto"'],
])('%s at %j suggests %s %s', (path, seen, operator, value) => {
  expect(ruleFor(path, seen)).toMatchObject({ operator, value })
})

test('the limit follows the direction until it is typed', () => {
  const rule = ruleFor('depth', 50)
  expect([rule.value, withOperator(rule, 'min').value]).toEqual(['60', '40'])
  expect(withOperator({ ...rule, value: '7' }, 'min').value).toBe('7')
})
