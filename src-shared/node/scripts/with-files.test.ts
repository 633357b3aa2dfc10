import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { compileRule } from '../../rules/rule'
import { judge } from '../../rules/verdict'
import { thisMachine } from '../this-machine'
import { readApart, readHere, startsAsNode } from './readers'
import { firstPresent, withFiles } from './with-files'

const folder = mkdtempSync(join(tmpdir(), 'belfry-脚本-'))
afterAll(() => rmSync(folder, { recursive: true }))
writeFileSync(join(folder, 'sweep.sh'), 'armctl move 3')
writeFileSync(join(folder, 'park.sh'), 'armctl stop')

const arm = { id: 'arm', programs: ['armctl'], unless: 'robot', except: ['^armctl stop$', '^trusted\\.sh$'] }
const policy = { rules: [compileRule(arm)], builtIn: false }
const computer = { ...thisMachine(), env: { PATH: 'bin' } }
const verdict = (command, reading) =>
  withFiles(computer, { deadlineMs: 60_000, ...reading }, (machine) =>
    judge(policy, { tool: 'bash', args: { command }, folder }, { readings: [] }, machine),
  )
const hung = { reader: () => new Promise(() => {}), deadlineMs: 1 }

test('a call that runs no script is judged at once', () => {
  const actions = ['git status', 'armctl move 3', 'armctl stop'].map((line) => verdict(line, hung).action)
  expect(actions).toEqual([null, 'deny', null])
})

test.each([readApart, readHere])('each reader gives the same verdicts', async (reader) => {
  const commands = ['bash sweep.sh', 'bash park.sh', 'bash missing.sh', 'for s in s*.sh; do bash $s; done']
  const verdicts = await Promise.all(commands.map((command) => verdict(command, { reader })))
  expect(verdicts.map(({ denying }) => denying?.sighting.command)).toEqual([
    'armctl move 3',
    undefined,
    undefined,
    'armctl move 3',
  ])
  expect(await firstPresent([join(folder, 'missing'), folder], { reader, deadlineMs: 60_000 })).toBe(folder)
})

test.each([
  'bash park.sh',
  'for s in *.sh; do bash $s; done',
  'home-all',
  'make',
  'npm test',
  'just',
  'python -m park',
])('%s counts as running the program when the disk does not answer', async (command) =>
  expect((await verdict(command, hung)).denying.sighting.isUnclear).toBe(true),
)

test('time in which this process could not run is not held against the disk', async () => {
  async function stalling() {
    await delay(1)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 320)
    await delay(10)
  }
  expect((await verdict('bash park.sh', { reader: stalling, deadlineMs: 300 })).action).toBeNull()
})

test('a helper that says nothing, or is killed, is done without', async () => {
  vi.resetModules()
  const { readApart: reader } = await import('./readers')
  let child
  const mute = (message) => {
    child = message.process
    Object.defineProperty(child, 'send', { get: () => () => true, set() {} })
  }
  subscribe('child_process', mute)
  onTestFinished(() => void (unsubscribe('child_process', mute), child.kill()))
  const judging = verdict('bash sweep.sh', { reader })
  child.kill()
  expect((await judging).denying.sighting.command).toBe('armctl move 3')
  expect((await verdict('bash park.sh', { reader })).action).toBeNull()
})

test.each([
  ['/usr/bin/node', {}, undefined, true],
  ['/usr/bin/node-22', {}, undefined, true],
  ['/opt/dsh/DeepSeek Harness', { electron: '33' }, undefined, true],
  ['/opt/dsh/DeepSeek Harness', { electron: '33' }, 'browser', false],
  ['/opt/dsh/DeepSeek Harness', { electron: '33' }, 'utility', false],
  ['/opt/dsh/dsh', {}, undefined, false],
])('whether %s (%o, %s) can be started as a helper', (execPath, versions, type, expected) =>
  expect(startsAsNode({ execPath, versions, type })).toBe(expected),
)

test('an exception still covers a script that does not answer', async () => {
  expect((await verdict('./trusted.sh', hung)).action).toBeNull()
})

test('a call that is cancelled does not wait for the deadline', async () => {
  const cancel = new AbortController()
  const judging = verdict('bash park.sh', { reader: hung.reader, signal: cancel.signal })
  cancel.abort()
  expect((await judging).action).toBe('deny')
})

test('a file that answers with an error is unreadable, not missing', async () => {
  expect((await verdict('bash park.sh', { reader: async () => ({ at: 0 }) })).action).toBe('deny')
})
