import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '../time'
import { readTime, reportSpan } from './range'
import { escapeMarkdown } from './text'

const NOW = new Date(2027, 0, 10, 7, 30).getTime()
const local = (day: number, hour = 0) => new Date(2027, 0, day, hour).getTime()

test.each([
  ['90m', NOW - 90 * MINUTE],
  [' 2D ', NOW - 2 * DAY],
  ['1h 30min', NOW - 90 * MINUTE],
  ['1.5 hours', NOW - 90 * MINUTE],
  ['１２小时', NOW - 12 * HOUR],
  ['7:00', local(10, 7)],
  ['08：00', local(9, 8)],
  ['2027-01-08', local(8)],
  ['2027/1/8 22:00', local(8, 22)],
  ['2027-01-08T22:00:00.000Z', Date.UTC(2027, 0, 8, 22)],
  ['2027-01-08T22:00+08:00', Date.UTC(2027, 0, 8, 14)],
])('reads the time %s', (text, time) => expect(readTime(text, NOW)).toBe(time))

test.each([
  '',
  '12',
  '-3h',
  '3x',
  '2 months',
  '1,5h',
  '25:00',
  '2027-02-30',
  '2027-13-01',
  '01/02/2027',
  '2027-01-08 24:30',
])('does not guess at "%s"', (text) => expect(readTime(text, NOW)).toBeUndefined())

test('any date and time reads back, and any text gives a time or nothing', () => {
  const dates = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })
  fc.assert(
    fc.property(dates, (date) => readTime(date.toISOString(), NOW) === date.getTime()),
    { seed: 1 },
  )
  const texts = fc.string({ unit: fc.constantFrom(...'0129:-/ .hmdTz+') })
  fc.assert(
    fc.property(texts, (text) => !Number.isNaN(readTime(text, NOW))),
    { seed: 1 },
  )
})

test('a range ends now at the latest, and must make sense', () => {
  expect(reportSpan({ to: NOW + DAY }, NOW, 'en')).toEqual({ from: NOW - 12 * HOUR, to: NOW })
  expect(() => reportSpan({ from: NOW + 1 }, NOW, 'en')).toThrow('before now')
  expect(() => reportSpan({ spanMs: 400 * DAY }, NOW, 'en')).toThrow('366 days')
})

test.each([
  ['![x](http://a.b) <img>', '!\\[x\\](http\\://a.b) \\<img\\>'],
  ['1. one\n# two', '1\\. one \\# two'],
  ['    --- www.a.b &lt; @all', '\\--- www\\.a.b \\&lt; @\u2060all'],
])('Markdown shows %j as it is', (text, escaped) => expect(escapeMarkdown(text)).toBe(escaped))

test('escaping leaves no mark bare, and loses no character', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'a1\\`*_[]()<>#|~&$!-+=.:/') })
  const holds = fc.property(texts, (text) => {
    const escaped = escapeMarkdown(text)
    expect(escaped.replace(/\\(.)/g, '$1')).toBe(text)
    expect(escaped.replace(/\\./g, 'a')).not.toMatch(/[\\`*_[\]<>#|~&$]|^[-+=]|^\d+[.)]|:\/\//)
  })
  fc.assert(holds, { seed: 1 })
})
