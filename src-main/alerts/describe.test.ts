import { expect, test } from 'vitest'
import type { AlertView } from '#shared/api/alerts'
import { retell, word } from './describe'
import type { Facts } from './fault'

const accountOf = (lead: Facts) => ({
  lead,
  checks: 'check' in lead ? [lead.check] : [],
  passing: [],
  otherwise: [],
  count: 1,
  related: [],
})
const check = { key: 'battery', id: 'battery', reasons: ['battery 12% is below 20%'] }
const low = accountOf({ kind: 'check', symptom: 'value', check })

test('a stored alert is worded for its reader, with advice while it is open, and an old record keeps its text', () => {
  const stored = { title: 'as written', lines: ['then'], related: [], resolvedAt: null } as unknown as AlertView
  expect(retell({ ...stored, account: low }, 'zh-CN')).toEqual({
    ...stored,
    title: 'battery 为 12%，低于 20%',
    lines: ['请排除问题，或在“检查”页面修改规则。'],
  })
  expect(retell({ ...stored, resolvedAt: 1, account: low }, 'en')).toMatchObject({ title: check.reasons[0], lines: [] })
  expect(retell(stored, 'zh-CN')).toEqual(stored)
  expect(retell({ ...stored, account: accountOf({ kind: 'of a later version' } as never) }, 'en')).toEqual(stored)
})

test('a group names each check once', () => {
  const checks = [check, { key: 'arm', id: 'arm', reasons: ['HTTP 503'] }]
  expect(word({ ...low, checks }, false, 'en').lines).toEqual(['battery 12% is below 20%', 'arm: HTTP 503'])
})

test.each([
  ['question', 'ask_user_question', []],
  ['question', 'ask_user_question: ', []],
  ['question', 'ask_user_question: Left: or right?', ['It asks: Left: or right?']],
  ['approval', 'bash: echo a: b', ['It wants to use bash: echo a: b']],
] as const)('a wait for a %s in "%s" is told in plain words', (wants, call, lines) => {
  const agent = { session: 's', title: null, cwd: '/rover', call }
  expect(word(accountOf({ kind: 'waiting', wants, agent }), false, 'en').lines).toEqual(lines)
})
