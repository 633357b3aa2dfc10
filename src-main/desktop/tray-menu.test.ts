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
  computers: [],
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

test('acts on the computer of each row, whose ids may be ours too, and offers nothing on a lost one', () => {
  const on = (computer: string, more = {}) => ({
    alerts: [{ id: 'a1', title: 'disk is full', request: 'r2', acknowledgedAt: null, computer, ...more }],
    requests: [{ id: 'r1', session: 's1', text: 'make', ending: null, computer, ...more }],
    devices: [{ id: 'arm', hasStop: true, computer, ...more }],
  })
  const [build, pi] = [on('build'), on('pi', { lost: true })]
  const entries = describeMenu(
    {
      ...state,
      alerts: [...state.alerts, ...build.alerts, ...pi.alerts],
      requests: [...pi.requests, ...state.requests, ...build.requests],
      devices: [...state.devices, ...build.devices, ...pi.devices],
      sessions: [...state.sessions, { ...state.sessions[0], computer: 'build' }],
      computers: [{ id: 'pi', state: 'lost', since: new Date(2026, 2, 5, 14, 2).getTime() }],
    },
    'en',
  )
  const named = (label: string) => entries.find((entry) => entry.label === label)!
  const actions = (label: string) =>
    named(label).submenu!.map(({ action }: any) => action && (action.computer ?? 'here'))
  expect(named('[build] Stop arm').action).toEqual({ method: 'devices.halt', params: { id: 'arm' }, computer: 'build' })
  expect(named('[pi] Stop arm').action).toBeUndefined()
  expect(named('[build] Needs you · make').action).toMatchObject({ params: { params: { request: 'r1@build' } } })
  expect(entries.indexOf(named('[pi] Unknown · make'))).toBeGreaterThan(entries.indexOf(named('Needs you · git push')))
  expect(actions('[build] disk is full')).toEqual(['here', 'build', 'build'])
  expect(actions('[pi] disk is full')).toEqual(['here', undefined, undefined])
  expect(actions('[build] Running · Tune')).toEqual(['build', 'build'])
  expect(named('[pi] Lost since Mar 5, 14:02').action).toMatchObject({ params: { page: 'settings' } })
})
