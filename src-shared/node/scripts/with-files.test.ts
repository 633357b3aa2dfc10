import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { compileRule } from '../../rules/rule'
import { judge } from '../../rules/verdict'
import { thisMachine } from '../this-machine'
import { readApart, readHere } from './readers'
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
