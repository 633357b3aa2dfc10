import { expect, test } from 'vitest'
import { api } from '#shared/api/methods'
import { describeMenu } from './tray-menu'

const outline = (entries: any[]): unknown[] =>
  entries.map(({ label = '-', submenu }) => (submenu ? [label, ...outline(submenu)] : label))

const state: any = {
  headline: 'R&D robot is failing',
  alerts: [
    { id: 'a1', title: 'robot\nis failing', acknowledgedAt: null },
    { id: 'a2', title: 'seen already', acknowledgedAt: 1 },
    { id: 'a3', title: 'rover needs approval', request: 'r1', acknowledgedAt: null },
  ],
  requests: [
    { id: 'r1', session: 's9', text: 'git push', ending: null },
    { id: 'r2', session: 's9', text: 'ls', ending: {} },
  ],
  devices: [
    { id: 'arm', hasStop: true },
    { id: 'lamp', hasStop: false },
  ],
  sessions: [
    { id: 's1', title: 'Tune', status: 'running', inFlight: [] },
    { id: 's2', title: null, cwd: '/rover', status: 'paused', inFlight: [] },
    { id: 's3', title: 'Helper', status: 'running', subagent: true },
    { id: 's4', title: 'Done', status: 'idle', inFlight: [] },
  ],
  desktop: { keepAwake: true, startAtLogin: false },
}

test('offers what can be done about each alert and agent', () => {
  expect(outline(describeMenu(state, 'en'))).toEqual([
    'R&&D robot is failing',
    'Open Belfry',
    'Show status',
    '-',
    'Stop arm',
    '-',
    'Needs you · git push',
    '-',
    ['robot is failing', 'View', 'Acknowledge', 'Snooze for an hour'],
    '-',
    ['Running · Tune', 'Pause', 'Stop'],
    ['Paused · /rover', 'Resume', 'Stop'],
    '-',
    'Ready for the night?',
    'Stay awake while an agent runs',
    'Start at login',
    'Settings',
    '-',
    'Quit Belfry',
  ])
})

test('speaks Chinese', () => {
  expect(outline(describeMenu(state, 'zh-CN'))).toContainEqual(['工作中 · Tune', '暂停', '停止'])
})

test('every action is a call that the hub takes', () => {
  const actions = describeMenu(state, 'en')
    .flatMap((entry) => entry.submenu ?? [entry])
    .map((entry) => entry.action)
  const calls = actions.filter((action) => typeof action === 'object')
  expect(calls).toHaveLength(15)
  for (const { method, params } of calls) expect(api[method].params.safeParse(params).success).toBe(true)
})
