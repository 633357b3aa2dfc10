import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { emptyState } from './state'
import { openStore } from './store'
import { Simulation } from './testing/simulation'

const state = { ...emptyState(), serial: 7 }
const open = (file: string) => openStore(file, new Simulation().world, { current: () => state, onProblem() {} })

function savedFile() {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-alerts-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const file = join(folder, 'alerts.json')
  const store = open(file)
  store.saveSoon()
  store.flush()
  return { file, store }
}

it('reads back what it saved', () => {
  const { file } = savedFile()
  expect(open(file).loaded).toEqual(state)
})

it.each([
  ['cut short', (text) => text.slice(0, 80)],
  ['changed', (text) => text.replace('"alerts":[]', '"alerts":7')],
  ['of a newer version', (text) => text.replace('"version":2', '"version":3')],
])('sets aside a file that is %s, and starts afresh', (_name, spoil) => {
  const { file } = savedFile()
  writeFileSync(file, spoil(readFileSync(file, 'utf8')))
  const store = open(file)
  expect([store.loaded.serial, existsSync(`${file}.unreadable`)]).toEqual([0, true])
  expect(store.problems('en')).toEqual([expect.stringContaining('alerts.json.unreadable')])
})

it('says when it cannot save, and saves once it can', () => {
  const { file, store } = savedFile()
  rmSync(dirname(file), { recursive: true })
  store.saveSoon()
  store.flush()
  expect(store.problems('en')).toEqual([expect.stringContaining('cannot be saved')])
  mkdirSync(dirname(file))
  store.flush()
  expect([store.problems('en'), open(file).loaded.serial]).toEqual([[], 7])
})
