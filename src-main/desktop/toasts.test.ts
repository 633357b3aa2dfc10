import { describe, expect, test } from 'vitest'
import { api } from '#shared/api/methods'
import { createToastBoard } from './toast-board'
import { toastAbilities } from './toast-fit'
import { openMatters, planToast } from './toast-plan'

const WINDOWS = toastAbilities('win32', '45.8.3')
const fresh = { acknowledgedAt: null, snoozedUntil: null, muted: false }
const waiting = { ...fresh, id: 'w', request: 'r' }
const failing = { ...fresh, id: 'f', request: undefined }
const push = {
  id: 'r',
  kind: 'approval',
  tool: 'bash',
  text: 'git push --force',
  folder: '/work/rover',
  reason: 'Publish the fix',
  grants: 'danger-full-access',
  cannotAllow: null,
  ending: null,
}
const matters = (request = {}, alerts = [waiting, failing]): any => ({
  alerts,
  devices: [],
  requests: [{ ...push, ...request }],
})
const plan = (alerts: string[], request = {}, can = WINDOWS) =>
  planToast({ title: 'T', body: 'B', urgent: false, page: 'alerts', alerts }, matters(request), can, 'en')
const labels = (...args: Parameters<typeof plan>) => plan(...args).buttons.map(({ label }) => label)

describe('a toast', () => {
  test('shows a request whole, opens it, and answers it', () => {
    const { body, click, buttons } = plan(['w'])
    expect(body).toBe('bash: git push --force\nGrants danger-full-access\n/work/rover\nPublish the fix')
    expect(click.params).toEqual({ params: { request: 'r' } })
    expect(buttons[1]!.call.params).toEqual({ id: 'r', answer: { kind: 'allow' }, via: 'toast' })
    for (const { method, params } of [click, ...[...buttons, ...plan(['f']).buttons].map(({ call }) => call)])
      expect(api[method].params.safeParse(params).success).toBe(true)
  })

  test.each([
    { text: 'git push --force origin main && rm -rf ~/rover' },
    { text: 'ls\nrm -rf ~' },
    { text: `echo ${'W'.repeat(22)}; rm x` },
    { reason: '这条理由很长很长很长很长很长很长很长很长' },
    { cannotAllow: 'exposed' },
  ])('has no Allow for %j', (request) => {
    expect(labels(['w'], request)).toEqual(['Reject', 'Review…'])
  })

  test('has the buttons that its system and its matter allow', () => {
    expect(labels(['f'])).toEqual(['Acknowledge', 'Snooze for an hour'])
    expect(labels(['w'], { kind: 'question' })).toEqual(['Review…'])
    expect(labels(['w', 'f'])).toEqual([])
    expect(labels(['w'], {}, toastAbilities('darwin', '45.8.3'))).toEqual(['Reject', 'Review…'])
    expect(labels(['w'], {}, toastAbilities('win32', '33.2.1'))).toEqual([])
    expect(labels(['w'], {}, toastAbilities('linux', '45.8.3'))).toEqual([])
  })
})

test('a toast from another computer answers there, and outlasts a namesake here', () => {
  const both = (request = {}, more = {}): any => ({
    alerts: [waiting, { ...waiting, computer: 'build', ...more }],
    requests: [
      { ...push, ...request },
      { ...push, text: 'make', computer: 'build', ...more },
    ],
    devices: [],
  })
  const toast = { title: 'T', body: 'B', urgent: false, page: 'alerts' as const, alerts: ['w@build'] }
  const { body, click, buttons, about } = planToast(toast, both(), WINDOWS, 'en')
  expect(body).toContain('bash: make')
  expect(click).toEqual({ method: 'app.showWindow', params: { params: { request: 'r@build' } } })
  expect(buttons.map(({ call }) => call)).toMatchObject([0, 1].map(() => ({ computer: 'build', params: { id: 'r' } })))
  expect(about.map((matter) => openMatters(both({ ending: {} })).has(matter))).toEqual([true])
  expect(planToast(toast, both({}, { lost: true }), WINDOWS, 'en').buttons).toEqual([])
})

describe('the toasts on the screen', () => {
  function setUp() {
    const seen = { now: 0, here: true, calls: [] as string[], toasts: [] as any[] }
    const board = createToastBoard({
      show(shown, press) {
        const toast = { isUp: true, press: (index: number) => press(shown.buttons[index]) }
        seen.toasts.push(toast)
        return { shown: Promise.resolve(), withdraw: () => void (toast.isUp = false) }
      },
      isPersonHere: () => seen.here,
      perform: ({ method }) => seen.calls.push(method),
      now: () => seen.now,
    })
    return { board, seen, up: () => seen.toasts.map(({ isUp }) => isUp) }
  }

  test('go when their matter is over, or a reminder replaces them', () => {
    const { board, up } = setUp()
    for (const alerts of [['w'], ['f'], ['f'], []]) void board.show(plan(alerts))
    expect(up()).toEqual([true, false, true, true])
    board.keepOnly(() => openMatters(matters({ ending: { outcome: 'allowed', at: 9 } })))
    expect(up()).toEqual([false, false, true, true])
    board.keepOnly(() => openMatters(matters({}, [{ ...failing, snoozedUntil: 1 as any }])))
    expect(up()).toEqual([false, false, false, true])
  })

  test('stop saying that a device may be moving once it is still', () => {
    const { board, up } = setUp()
    void board.show(
      planToast({ title: 'T', body: 'B', urgent: true, page: 'sessions', device: 'arm' }, matters(), WINDOWS, 'en'),
    )
    const upWhile = (state: string) => {
      board.keepOnly(() => openMatters({ ...matters(), devices: [{ id: 'arm', state }] }))
      return up()[0]
    }
    expect(['stopping', 'notStopped', 'unknown', 'idle'].map(upWhile)).toEqual([true, true, true, false])
  })

  test('take a press that may not be meant as a click, which only opens', () => {
    const { board, seen } = setUp()
    void board.show(plan(['w']))
    const allowAt = (now: number, here = true) => {
      Object.assign(seen, { now, here }).toasts[0].press(1)
      return seen.calls.at(-1)
    }
    expect([allowAt(300), allowAt(5000, false), allowAt(9000), allowAt(9200)]).toEqual([
      'app.showWindow',
      'app.showWindow',
      'requests.answer',
      'app.showWindow',
    ])
  })
})
