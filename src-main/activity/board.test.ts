import { expect, test } from 'vitest'
import { openRig, session } from './testing/rig'

test('a call that waits for approval says so, and has its own session’s folder', async () => {
  const rig = await openRig()
  const push = { at: Date.now(), tool: 'bash', summary: 'git push' }
  await rig.send([
    session('a', { cwd: '/work/a' }),
    session('b', { cwd: '/work/b' }),
    { type: 'call-start', session: 'a', call: 1, ...push },
    { type: 'call-start', session: 'a', call: 2, ...push, summary: 'make' },
    { type: 'wait-start', session: 'a', wait: 'w', kind: 'approval', ...push },
    { type: 'call-start', session: 'b', call: 3, ...push },
  ])
  const shown = async () =>
    (await rig.ask('activity.board', {})).inFlight.map(({ cwd, waitsFor }) => `${cwd} ${waitsFor}`)
  expect(await shown()).toEqual(['/work/a approval', '/work/a null', '/work/b null'])
  await rig.send([{ type: 'wait-end', at: Date.now(), session: 'a', wait: 'w' }])
  expect((await shown())[0]).toBe('/work/a null')
})
