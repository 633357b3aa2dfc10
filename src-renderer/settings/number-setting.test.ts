import { expect, test } from 'vitest'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { readNumber } from './number-setting'
import { SECTIONS } from './rows'

const rows = Object.values(SECTIONS).flatMap((section) => section.filter((row) => row.kind === 'number'))
const read = (path: string, text: string) =>
  readNumber(
    rows.find((row) => row.path === path)!,
    text,
    'CNY',
    settingsMessages.en,
  )

test.each([
  ['alerts.budgets.dayCost', '0', 'Type more than 0 CNY, or leave it empty for none.'],
  ['plugin.control.escalateAt', '150', 'Type 100% or less.'],
  ['plugin.control.escalateAt', '0', 'Type 1% or more.'],
  ['history.maxMegabytes', '2', 'Type 16 MB or more.'],
  ['history.keepDays', '1.5', 'Type a whole number.'],
  ['history.keepDays', '0', 'Type 1 day or more.'],
  ['alerts.budgets.dayCost', '-2', 'Type more than 0 CNY, or leave it empty for none.'],
  ['port', '70000', 'Type 65535 or less.'],
])('%s refuses %s in its own unit', (path, text, message) => {
  expect(() => read(path, text)).toThrow(message)
})

test('a share is stored from 0 to 1, and an empty field stands for the default', () => {
  expect(read('plugin.control.escalateAt', '7')).toEqual({ value: 0.07, inForce: 0.07 })
  expect(read('history.keepDays', ' ')).toEqual({ value: undefined, inForce: 30 })
  for (const { path } of rows) expect(read(path, '').value).toBeUndefined()
})
