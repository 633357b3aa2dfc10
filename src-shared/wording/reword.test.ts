import { expect, test } from 'vitest'
import { definitionSchema } from '../checks/definition'
import { settingsSchema } from '../config/settings'
import { parseTyped } from '../input/parse-typed'
import { checkMessages } from '../messages/checks'
import { deviceMessages } from '../messages/devices'
import { networkMessages } from '../messages/network'
import { stopMessages } from '../messages/stops'
import { reword } from './reword'

const pairsOf = (en: any, chinese: any): [string, string][] => {
  if (typeof en === 'object') return Object.keys(en).flatMap((key) => pairsOf(en[key], chinese[key]))
  const values = Array.from({ length: en.length }, (_, index) => `v${index}`)
  return [typeof en === 'string' ? [en, chinese] : [en(...values), chinese(...values)]]
}

test('every reason that a check can give is reworded, in both directions', () => {
  const pairs = [checkMessages, deviceMessages, networkMessages]
    .flatMap((catalog) => pairsOf(catalog.en, catalog['zh-CN']))
    .filter(([, chinese]) => /\p{Script=Han}/u.test(chinese))
  expect(pairs.length).toBeGreaterThan(100)
  expect(pairs.map(([en, chinese]) => [reword(chinese, 'en'), reword(en, 'zh-CN')])).toEqual(pairs)
  expect(pairs.map(([en, chinese]) => [reword(en, 'en'), reword(chinese, 'zh-CN')])).toEqual(pairs)
})

test.each([
  [definitionSchema, { kind: 'http', url: 'robot', proxy: 'x:y:z', urll: 1, headers: [], encoding: 'gkb' }],
  [definitionSchema, { kind: 'tcp', host: '', port: 0, alert: { raiseAfter: 1.5 } }],
  [
    settingsSchema,
    { channels: [{ kind: 'slack', url: 'x' }], alerts: { quietHours: { from: 'x' }, budgets: { dayCost: 0 } } },
  ],
  [settingsSchema, { plugin: { feedforward: [{ action: 'block' }] } }],
])('a mistake reads as if it had been found in Chinese: %#', (schema, value) => {
  const messages = (language: 'en' | 'zh-CN'): string[] =>
    (parseTyped(schema, value, language) as any).issues.map(({ message }: any) => message)
  expect(messages('en').map((message) => reword(message, 'zh-CN'))).toEqual(messages('zh-CN'))
})

test.each([
  ['battery 12% is below 20%', 'battery 为 12%，低于 20%'],
  ['joints[1].heat 90 is above 80 (and 1 more)', 'joints[1].heat 为 90，高于 80（另有 1 项）'],
  ['a 1 is below 2; b 3 is above 2', 'a 为 1，低于 2；b 为 3，高于 2'],
  [
    'arm may still be moving: its stop failed (connection refused).',
    stopMessages['zh-CN'].result.failed('arm', '连接被拒绝'),
  ],
  ['timed out after 1 min 30 s', '1 分钟 30 秒后超时'],
  ['exit code 3', '退出码 3'],
  ['exit code 1: connection refused', '退出码 1：connection refused'],
  ['exit code 1: arm.cfg is missing', '退出码 1：arm.cfg is missing'],
  ['exit code 2: no arm; has not run yet', '退出码 2：no arm; has not run yet'],
  ['exit code 1: 电机 缺失', '退出码 1：电机 缺失'],
  ['HTTP 503: busy；尚未运行', 'HTTP 503：busy；尚未运行'],
  ['HTTP 500: io: 错误：5', 'HTTP 500：io: 错误：5'],
  ['file not found: /data/what is missing', '找不到文件：/data/what is missing'],
  ['file not found: /数据/标定 缺失', '找不到文件：/数据/标定 缺失'],
  ['nodes contains "arm lacks oil"', 'nodes 中出现了 "arm lacks oil"'],
  ['left joint 2 -5 °C is below 0 °C', 'left joint 2 为 -5 °C，低于 0 °C'],
  ['robot:22: connection refused', 'robot:22: 连接被拒绝'],
  ['cancelled is missing', 'cancelled 缺失'],
  [
    'C:\\my files\\config.json:3: port: must be a number, not "x"',
    'C:\\my files\\config.json:3: port: 应为数字，而不是 "x"',
  ],
  [
    'dependsOn[0]: there is no check "rbot"; did you mean "robot"?',
    'dependsOn[0]: 没有名为 "rbot" 的检查；是否想写 "robot"？',
  ],
  ['the motor driver said no', 'the motor driver said no'],
  ['电机过热', '电机过热'],
])('%s', (en, chinese) => {
  expect([reword(en, 'zh-CN'), reword(chinese, 'en')]).toEqual([chinese, en])
  expect([reword(en, 'en'), reword(chinese, 'zh-CN')]).toEqual([en, chinese])
})
