import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, onTestFinished, test } from 'vitest'
import { descentOf } from './descent'
import { parseWindowsList, processTableOf } from './process-table'
import { sweep } from './sweep'

const row = (pid, parent, origin, at) => ({ pid, parent, origin, started: [at, at] })
const shell = { pid: 70, from: 100, until: 200, session: 's' }
async function found(rows, table) {
  const { own, isInDoubt } = await descentOf(shell, rows, table)
  return isInDoubt ? 'in doubt' : own.map(({ pid }) => pid).sort()
}

describe('with groups', () => {
  const table = { hasGroups: true }
  test.each([
    ['the shell and its children', [row(70, 5, 70, 101), row(71, 70, 70, 900), row(6, 5, 5, 150)], [70, 71]],
    [
      'an orphan, its group and a child that left it',
      [row(71, 1, 70, 150), row(72, 1, 70, 900), row(73, 72, 73, 950)],
      [71, 72, 73],
    ],
    ["not DSH's own group, if the shell has none", [row(70, 5, 5, 101), row(5, 1, 5, 1)], [70]],
    ['not a later group of that number', [row(70, 1, 70, 500), row(71, 70, 70, 600)], []],
    ['not a group that nothing proves', [row(71, 1, 70, 600)], 'in doubt'],
  ])('%s', async (_name, rows, expected) => expect(await found(rows, table)).toEqual(expected))

  test("DSH's mark proves a group too", async () => {
    const isMarked = async (pid, session) => pid === 71 && session === 's'
    expect(await found([row(71, 1, 70, 600)], { ...table, isMarked })).toEqual([71])
  })
})

describe('on Windows', () => {
  const child = (pid, parent, at) => row(pid, parent, parent, at)
  test.each([
    ['what a shell that has ended started, and its children', [child(71, 70, 150), child(72, 71, 900)], [71, 72]],
    [
      'not a later process of that number, or its child',
      [child(70, 5, 500), child(71, 70, 600), child(72, 70, 150)],
      [72],
    ],
    ['not the children of an earlier one', [child(71, 70, 50), child(72, 70, 150), child(73, 72, 60)], [72]],
  ])('%s', async (_name, rows, expected) => expect(await found(rows, { hasGroups: false })).toEqual(expected))

  test('a file time is read to the millisecond', () => {
    const [{ started, ...ids }] = parseWindowsList('4312 880 133801632001239999\r\n')
    expect([ids, new Date(started[0]).toISOString()]).toEqual([
      { pid: 4312, parent: 880, origin: 880 },
      '2025-01-01T00:00:00.123Z',
    ])
  })
})

test('a system that does not list its processes leaves them unseen', async () => {
  expect(await sweep([shell], { list: async () => undefined, hasGroups: false }, () => true)).toEqual({
    ended: [],
    unseen: true,
  })
})

test('a process that ends before its mark is read leaves no doubt, and one that stays does', async () => {
  const after = (looks) => {
    const list = async () => (looks-- > 0 ? [row(71, 1, 70, 600)] : [])
    return sweep([shell], { list, hasGroups: true, isMarked: async () => false }, () => true)
  }
  expect(await after(1)).toEqual({ ended: [], unseen: false })
  expect(await after(Infinity)).toEqual({ ended: [], unseen: true })
})

/** Starts a process as DSH starts a shell. It leaves a script running, which holds the pipe, and ends. */
async function leaveScript() {
  const script = `spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { stdio: 'inherit', detached: process.platform === 'win32' })`
  const code = `const script = require('child_process').${script}; script.unref(); console.log(String(script.pid))`
  const from = Date.now()
  const child = spawn(process.execPath, ['-e', code], { detached: process.platform !== 'win32' })
  const gone = once(child, 'close')
  const [[printed]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')])
  const left = { pid: Number(printed), isRunning: true, gone, shell: { pid: child.pid, from, until: Date.now() } }
  void gone.then(() => (left.isRunning = false))
  onTestFinished(() => void (left.isRunning && process.kill(left.pid)))
  return left
}

test.runIf(process.platform === 'linux')("one call's script is ended, and another's is not", async () => {
  const [own, other] = await Promise.all([leaveScript(), leaveScript()])
  const table = processTableOf('linux')
  expect(await sweep([{ ...other.shell, from: 0, until: 1 }], table, () => true)).toEqual({ ended: [], unseen: true })
  expect(await sweep([own.shell], table, () => true)).toEqual({ ended: [own.pid], unseen: false })
  await own.gone
  expect(other.isRunning).toBe(true)
})

test.skipIf(process.platform === 'win32')("the list that macOS's ps gives finds a script", async () => {
  const { shell: own, pid, gone } = await leaveScript()
  // Linux's ps works a start out from a boot time in whole seconds.
  const widened = { ...own, from: own.from - 2000, until: own.until + 2000 }
  expect(await sweep([widened], processTableOf('darwin'), () => true)).toEqual({ ended: [pid], unseen: false })
  await gone
})

test("a script is ended by Windows' rules, given its row", async () => {
  const left = await leaveScript()
  const its = row(left.pid, left.shell.pid, left.shell.pid, left.shell.from)
  const table = { list: async () => (left.isRunning ? [its] : []), hasGroups: false }
  expect(await sweep([left.shell], table, () => true)).toEqual({ ended: [left.pid], unseen: false })
})
