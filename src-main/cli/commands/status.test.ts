import { afterEach, expect, test, vi } from 'vitest'
import { alignColumns } from '../terminal'
import { statusLines } from './status'

const HOUR = 3_600_000
const report: any = {
  headline: '…',
  problems: [],
  cautions: [],
  requests: [],
  alerts: [{ id: 'a1', severity: 'critical', title: '…', raisedAt: 0 }],
  checks: [
    { id: '机械臂', state: 'failing', observedAt: 9 * HOUR - 5000, reasons: ['…'] },
    { id: 'disk', state: 'disabled', observedAt: 8 * HOUR, reasons: [] },
  ],
  sessions: [{ id: 's1', status: 'waiting', inFlight: [], cwd: '/w' }],
  activity: {
    calls: 3,
    outcomes: { ok: 2, timedOut: 1 },
    tokens: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
    cost: { amount: 0, unpricedModels: [] },
  },
}

afterEach(() => void vi.useRealTimers())

test.each([
  [
    'en',
    '  a1  critical  9 h ago  …',
    '  机械臂  failing   5 s ago     …',
    '  disk    disabled  60 min ago',
    '  s1  waiting  /w',
    '  3 calls: 2 ok, 1 timed out',
  ],
  [
    'zh-CN',
    '  a1  严重  9 小时前  …',
    '  机械臂  异常    5 秒前     …',
    '  disk    已停用  60 分钟前',
    '  s1  等你处理  /w',
    '  3 次调用：成功 2，超时 1',
  ],
] as const)('the status in %s', (language, ...lines) => {
  vi.setSystemTime(9 * HOUR)
  expect(statusLines(report, language)).toEqual(expect.arrayContaining(lines))
})

test('a session that waits or works is never left out, however many there are', () => {
  const session = (id: string, status: string) => ({ id, status, inFlight: [], cwd: '/w' })
  const many = (status: string) => Array.from({ length: 12 }, (_, index) => session(`${status}-${index}`, status))
  const sessions = [...many('idle'), session('busy', 'running'), ...many('waiting')]
  const lines = statusLines({ ...report, sessions }, 'en')
  const listed = lines.slice(lines.indexOf('Sessions') + 1, lines.indexOf('Activity') - 1)
  expect(listed.map((line) => line.trim().split(/[- ]/)[0])).toEqual([...Array(12).fill('waiting'), 'busy', 'and'])
  expect(listed.at(-1)).toContain('12 more')
})

test('a column is as wide as what is printed', () => {
  const rows = ['\x1b', '（𠮷）', '🤖', 'é'].map((cell) => [cell, '|'])
  expect(alignColumns(rows)).toEqual(['\x1b  |', '（𠮷）  |', '🤖      |', 'é       |'])
})
