import fs, { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { prepareImport } from '../setup/import-earlier'
import { startApp, temporaryFolder, write } from './testing/app'

const CHECKS = `[
  // The arm
  { "id": "arm", "kind": "file", "path": "." }, // first
  // { "id": "old", "kind": "file", "path": "." },
  { "id": "cam", "kind": "file", "path": ".", "dependsOn": "arm" },
  { "kind": "file", "path": "a", "dependsOn": ["arm", /* too */ "cam"] }
]`
const CONFIG = `{ "plugin": { "feedforward": [
  { "id": "move", "pattern": "x", "unless": ["cam", "arm"] }, // mine
  { "pattern": "y", "unless": "arm" }
] } }`

function open() {
  const home = temporaryFolder()
  write(join(home, 'config.json'), CONFIG)
  const app = startApp(CHECKS, home)
  const files = () => [app.paths.checks, app.paths.config].map((file) => readFileSync(file, 'utf8'))
  const rename = (id: string) => app.call('checks.save', { key: 'arm', definition: { id, kind: 'file', path: '.' } })
  return { ...app, files, rename }
}

it('leaves the file as it was after Disable and Enable', async () => {
  const app = open()
  for (const key of ['arm', 'check-2']) {
    await app.call('checks.setEnabled', { key, enabled: false })
    expect(app.states()[key]).toBe('disabled')
    await app.call('checks.setEnabled', { key, enabled: true })
  }
  expect(app.files()).toEqual([CHECKS, CONFIG])
})

it('has dependencies and interlocks follow a new name', async () => {
  const app = open()
  expect(await app.call('checks.references', { key: 'arm' })).toMatchObject({
    checks: ['cam', 'check-2'],
    interlocks: ['move', 'feedforward[1]'],
  })
  expect((await app.rename('cam')).issues).toMatchObject([{ path: ['id'] }])
  await app.rename('臂')
  expect(app.files()).toEqual([CHECKS, CONFIG].map((text) => text.replaceAll('"arm"', '"臂"')))
  expect(app.checks.problems()).toEqual([])
})

it('renames in neither file if one of them cannot be changed', async () => {
  const app = open()
  const { renameSync } = fs
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (to === app.paths.checks) throw Object.assign(new Error('held'), { code: 'EPERM', syscall: 'rename' })
    renameSync(from, to)
  })
  onTestFinished(() => spy.mockRestore())
  await expect(app.rename('b')).rejects.toThrow('open in another program')
  expect(app.files()).toEqual([CHECKS, CONFIG])
  spy.mockRestore()
  write(app.paths.config, '{ "plugin"')
  await expect(app.rename('b')).rejects.toThrow('Fix the file first')
  expect(app.files()[0]).toBe(CHECKS)
})

it('deletes a check and the dependencies on it, but no comment and no interlock', async () => {
  const app = open()
  await app.call('checks.delete', { key: 'arm' })
  const left = `[
  // The arm
  // first
  // { "id": "old", "kind": "file", "path": "." },
  { "id": "cam", "kind": "file", "path": "." },
  { "kind": "file", "path": "a", "dependsOn": [/* too */ "cam"], "id": "check-2" }
]`
  expect([app.files(), app.checks.problems()]).toEqual([[left, CONFIG], []])
})

it('does not edit the check that has moved into the place of one without an id', async () => {
  const app = open()
  const opened = await app.call('checks.definition', { key: 'check-2' })
  write(app.paths.checks, CHECKS.replace('{ "kind"', '{ "kind": "file", "path": "b" }, { "kind"'))
  const draft = { key: 'check-2', opened, definition: { ...opened, minSize: 1 } }
  await expect(app.call('checks.save', draft)).rejects.toThrow('may now be another check')
})

it('does not start afresh in a file that has been emptied', async () => {
  const app = open()
  write(app.paths.checks, '')
  await expect(app.call('checks.save', { definition: { kind: 'file', path: '.' } })).rejects.toThrow('is empty')
  const earlier = temporaryFolder()
  write(join(earlier, 'runtime-checks.json'), [{ id: 'new', kind: 'file', path: '.' }])
  vi.stubEnv('DSH_HOME', earlier)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(prepareImport([earlier], app.paths, 'en').apply).toThrow('is empty')
})
