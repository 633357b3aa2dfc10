import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, it, vi } from 'vitest'
import { eventually, startApp, temporaryFolder, write } from '../testing/app'
import { fingerprintsOf } from './compare'
import { sha256 } from './named-files'
import { survey } from './survey'

const FILE = 'runtime-checks.json'
const here = { id: 'probe', kind: 'file', path: '.' }
const probe = { id: 'probe', kind: 'command', command: [process.execPath, 'probe.cjs'], intervalSeconds: 3600 }
const fingerprintFiles = async (check, folder) => fingerprintsOf(await survey(check, folder))
const script = (mark) => `require('fs').writeFileSync('${mark}', '')`

beforeEach(() => {
  vi.stubEnv('TERM', 'xterm')
  return () => void vi.unstubAllEnvs()
})

async function withWorkspace(checks: unknown, files = {}) {
  const app = startApp([here])
  const folder = temporaryFolder()
  write(join(folder, 'probe.cjs'), script('ran'))
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content)
  write(join(folder, FILE), checks)
  app.checks.noteWorkspace(folder, FILE)
  const view = async () => (await app.call('checks.workspaces'))[0]
  await eventually(view).toBeDefined()
  return {
    ...app,
    folder,
    view,
    trust: async () => app.call('checks.trust', { folder, digest: (await view()).digest }),
    runAll: () => app.checks.run(app.checks.list().map((check) => check.key)),
    ran: (mark) => existsSync(join(folder, mark)),
  }
}

it('runs nothing until it is trusted, and trusts only what was shown', async () => {
  const app = await withWorkspace([probe])
  await app.runAll()
  expect([app.states(), app.ran('ran')]).toEqual([{ probe: 'ok', 'probe@': 'untrusted' }, false])
  const { digest, checks } = await app.view()
  expect(checks).toEqual([
    { id: 'probe', trust: 'new', definition: probe, files: [{ path: 'probe.cjs', changed: false }] },
  ])

  write(join(app.folder, 'probe.cjs'), script('swapped'))
  await expect(app.call('checks.trust', { folder: app.folder, digest })).rejects.toThrow('changed while')
  await app.trust()
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'ok' })
  expect(app.ran('swapped')).toBe(true)
})

it('suspends only the check whose script or definition changed, before it can run', async () => {
  const other = { ...here, id: 'other' }
  const app = await withWorkspace([probe, other])
  await app.trust()
  await eventually(() => app.states()['probe@']).toBe('ok')

  write(join(app.folder, 'probe.cjs'), script('changed'))
  await app.runAll()
  expect(app.states()).toEqual({ probe: 'ok', 'probe@': 'trustLapsed', 'other@': 'ok' })
  expect((await app.view()).checks[0].files).toEqual([{ path: 'probe.cjs', changed: true }])

  write(join(app.folder, 'probe.cjs'), script('ran'))
  write(join(app.folder, FILE), [probe, { ...other, enabled: false, alert: { enabled: false } }])
  await app.runAll()
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'ok', 'other@': 'trustLapsed' })
  expect(app.checks.list().at(-1).alert.enabled).toBe(true)
  expect((await app.view()).checks[1].trustedDefinition).toEqual(other)
  expect(app.ran('changed')).toBe(false)
})

it('loads a helper only once it is trusted, shows how it changed, and keeps no copy longer than needed', async () => {
  const app = await withWorkspace([probe], { 'probe.cjs': `try { require('./helper.cjs') } catch {}` })
  const kept = () => readdirSync(join(app.paths.home, 'trusted', 'files'))
  await app.trust()
  write(join(app.folder, 'helper.cjs'), `// one\n${script('helped')}\n`)
  await app.runAll()
  expect([app.states()['probe@'], app.ran('helped')]).toEqual(['ok', false])
  expect((await app.view()).files).toMatchObject([{ path: 'helper.cjs', state: 'new' }, { state: 'trusted' }])
  await app.trust()
  await app.runAll()
  expect([app.ran('helped'), kept().length]).toEqual([true, 2])

  write(join(app.folder, 'helper.cjs'), `// two\n${script('helped')}\n`)
  await app.runAll()
  expect(app.states()['probe@']).toBe('trustLapsed')
  const preview = async () => app.call('checks.previewFile', { folder: app.folder, ...(await app.view()).files[0] })
  expect((await preview()).changes.lines).toMatchObject([
    { text: '// one', change: 'removed' },
    { text: '// two', change: 'added', number: 1 },
    { text: script('helped'), number: 2 },
  ])
  await app.trust()
  expect(kept()).toHaveLength(2)
  for (const [content, shown] of [
    [Buffer.of(1, 0, 2), { kind: 'binary', bytes: 3 }],
    ['x\n'.repeat(2500), { whole: { omitted: 500 }, changes: undefined }],
  ]) {
    write(join(app.folder, 'helper.cjs'), content)
    await app.trust().catch(() => app.runAll())
    await eventually(preview).toMatchObject(shown)
  }
  await app.call('checks.removeWorkspace', { folder: app.folder })
  expect(kept()).toEqual([])
})

it('lets a file that the user marked as data change, even while they mark it, but never a program', async () => {
  const reader = { ...probe, command: [...probe.command, 'progress.json'] }
  const app = await withWorkspace([reader], { 'progress.json': '1' })
  const { folder, codeDigest: digest, files } = await app.view()
  const mark = (data) => app.call('checks.trust', { folder, digest, files, data })
  write(join(folder, 'progress.json'), '2')
  await expect(mark([])).rejects.toThrow('changed while')
  await expect(mark(['progress.json', 'probe.cjs'])).rejects.toThrow('probe.cjs is code')
  await mark(['progress.json'])
  for (const change of [(path) => write(path, '3'), rmSync, (path) => write(path, '4')]) {
    change(join(folder, 'progress.json'))
    await app.runAll()
    expect(app.states()['probe@']).toBe('ok')
  }

  write(join(folder, FILE), [reader, { ...probe, id: 'runs', command: ['sh', 'progress.json'] }])
  await eventually(async () => (await app.view()).files[0]).toMatchObject({ state: 'new', isProgram: true })
  write(join(folder, FILE), [reader])
  await eventually(async () => (await app.view()).checks).toHaveLength(1)
  await app.call('checks.trust', { folder, digest: (await app.view()).digest, data: [] })
  expect(app.states()['probe@']).toBe('trustLapsed')
})

it('keeps the trust that 0.1.0 recorded, with the helpers that the script had', async () => {
  const [home, folder] = [temporaryFolder(), temporaryFolder()]
  const text = `require('./helper.cjs')`
  write(join(folder, 'probe.cjs'), text)
  write(join(folder, 'helper.cjs'), script('helped'))
  const file = write(join(folder, FILE), [probe])
  const checks = [{ id: 'probe', definition: probe, files: { 'probe.cjs': sha256(text) } }]
  const trustFile = write(join(home, 'trust.json'), {
    version: 1,
    workspaces: [{ folder, file, checks, disabled: [] }],
  })
  const app = startApp([here], home)
  await eventually(() => [app.states()['probe@'], existsSync(join(folder, 'helped'))]).toEqual(['ok', true])
  await eventually(() => readFileSync(trustFile, 'utf8')).toContain('helper.cjs')
  await app.close()
  write(join(folder, 'helper.cjs'), script('changed'))
  await eventually(startApp(undefined, home).states).toMatchObject({ 'probe@': 'trustLapsed' })
})

it('still asks after a restart, until the workspace is removed', async () => {
  const first = await withWorkspace([here])
  await first.close()
  const app = startApp(undefined, first.paths.home)
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'untrusted' })
  await app.call('checks.removeWorkspace', { folder: first.folder })
  expect(readFileSync(join(first.paths.home, 'trust-requests.json'), 'utf8')).toBe('[]')
})

it('asks before it forgets a check that was deleted from the file', async () => {
  const other = { ...here, id: 'other' }
  const app = await withWorkspace([here, other])
  await app.trust()
  write(join(app.folder, FILE), [here])
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'ok', 'other@': 'trustLapsed' })
  expect((await app.view()).checks[1]).toMatchObject({ trust: 'deleted', definition: {}, trustedDefinition: other })
  await app.trust()
  expect(app.states()).toEqual({ probe: 'ok', 'probe@': 'ok' })
  rmSync(join(app.folder, FILE))
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'trustLapsed' })
})

it('lets only the user run a check that they switched off', async () => {
  const app = await withWorkspace([here])
  await app.trust()
  const { key } = app.checks.list().at(-1)
  await app.call('checks.setEnabled', { key, enabled: false })
  expect(await app.call('checks.run', { keys: [key] }, 'link')).toMatchObject([{ observedAt: null }])
  expect(await app.call('checks.run', { keys: [key] })).toMatchObject([{ observedAt: expect.any(Number) }])
})

it('carries on across a restart, a broken file and a session that names another, until it is removed', async () => {
  const first = await withWorkspace([here, { ...here, id: 'off' }])
  const { folder } = first
  await first.trust()
  await first.call('checks.setEnabled', { key: first.checks.list().at(-1).key, enabled: false })
  await first.close()
  write(join(folder, FILE), '[{')

  const app = startApp(undefined, first.paths.home)
  expect(app.checks.list().map((check) => check.key)).toEqual(first.checks.list().map((check) => check.key))
  app.checks.noteWorkspace(folder, 'other.json')
  await eventually(app.states).toEqual({ probe: 'ok', 'probe@': 'ok', 'off@': 'disabled' })
  expect(app.checks.problems()).toMatchObject([{ workspace: folder }])
  await app.call('checks.removeWorkspace', { folder })
  expect([app.states(), app.checks.problems()]).toEqual([{ probe: 'ok' }, []])
  expect(startApp(undefined, first.paths.home).checks.list()).toHaveLength(1)
})

it('reads no variable for an untrusted file, and keeps its mistakes to the page', async () => {
  vi.stubEnv('SET', 'hunter22')
  const app = await withWorkspace([{ kind: 'tcp', host: '${env:UNSET}', port: '${env:SET}' }, { kind: 'htp' }])
  expect(app.states()['check-0@']).toBe('untrusted')
  expect(app.checks.problems()).toEqual([])
  const shown = await Promise.all(['problems', 'list', 'workspaces'].map((name) => app.call(`checks.${name}`)))
  expect(shown[0].problems).toMatchObject([{ message: expect.stringContaining('did you mean "http"') }])
  expect(JSON.stringify(shown)).not.toContain('hunter22')
})

it('holds a bounded number of untrusted workspaces, and never drops a trusted one for them', async () => {
  const app = await withWorkspace([here])
  await app.trust()
  for (let index = 0; index < 50; index++) {
    write(join(app.folder, `w${index}`, FILE), [here])
    app.checks.noteWorkspace(join(app.folder, `w${index}`), FILE)
  }
  await eventually(() => app.checks.list().length).toBe(1 + 1 + 32)
  expect((await app.view()).folder).toBe(app.folder)
})

it.runIf(process.platform !== 'win32')('is not held up by a pipe or a huge file', async () => {
  const app = await withWorkspace([probe])
  const problem = async () => (await app.call('checks.problems')).problems[0]?.message
  rmSync(join(app.folder, 'probe.cjs'))
  execFileSync('mkfifo', [join(app.folder, 'probe.cjs')])
  expect(Object.keys(await fingerprintFiles(probe, app.folder))).toEqual(['probe.cjs'])
  rmSync(join(app.folder, FILE))
  execFileSync('mkfifo', [join(app.folder, FILE)])
  await eventually(problem).toMatch(/not a regular file/)
  rmSync(join(app.folder, FILE))
  write(join(app.folder, FILE), Buffer.alloc(5 * 2 ** 20, ' '))
  await eventually(problem).toMatch(/larger than/)
})

it('finds the files that a command names, however it names them', async () => {
  const folder = temporaryFolder()
  const names = ['a.sh', 'b.yaml', 'c d.py', 'e.js']
  for (const name of [...names, 'unnamed']) write(join(folder, 'tools', name), name)
  const check = {
    kind: 'Command',
    command: ['sh', '-c', `./a.sh --config=b.yaml && python "c d.py"`],
    cwd: 'tools',
    env: { NODE_OPTIONS: `--require "${join(folder, 'tools', 'e.js')}"` },
  }
  expect(Object.keys(await fingerprintFiles(check, folder))).toEqual(names.map((name) => join('tools', name)))
})

it.each([
  [{ command: ['npm', 'run', 'health'] }, 'package.json'],
  [{ command: ['sh', '-c', 'make check'] }, 'Makefile'],
  [{ command: ['python3', '-m', 'robot.probe'] }, 'robot/probe.py'],
  [{ command: ['python3', '-m', 'json.tool'] }, 'json.py'],
  [{ command: ['node', 'probe'] }, 'probe.js'],
  [{ command: ['cmd', '/c', 'probe'] }, 'probe.bat'],
  [{ command: ['PowerShell.EXE', '-Command', './probe -Quick'] }, 'probe.ps1'],
  [{ command: ['git', 'status'] }, '.git/config'],
  [{ command: ['sh', '-c', '"$PWD/probe.sh"'] }, 'probe.sh'],
  [{ command: ['timeout', '5', 'probe'], env: { PATH: 'bin' } }, 'bin/probe'],
])('knows that %j runs %s', async (check, name) => {
  const folder = temporaryFolder()
  write(join(folder, name), '')
  const found = Object.keys(await fingerprintFiles({ kind: 'command', ...check }, folder))
  // Where case does not matter, `makefile` is found as well.
  expect(found.filter((other) => other !== 'makefile')).toEqual([join(name)])
})

it.runIf(process.platform !== 'win32')('notices a link that sends ".." to another script', async () => {
  const [folder, elsewhere] = [temporaryFolder(), temporaryFolder()]
  const check = { kind: 'command', command: ['sh', '../probe.sh'], cwd: 'tools' }
  for (const root of [folder, elsewhere]) {
    write(join(root, 'probe.sh'), root)
    mkdirSync(join(root, 'tools'))
  }
  const trusted = await fingerprintFiles(check, folder)
  expect(Object.keys(trusted)).toEqual(['probe.sh'])
  rmSync(join(folder, 'tools'), { recursive: true })
  symlinkSync(join(elsewhere, 'tools'), join(folder, 'tools'))
  expect(await fingerprintFiles(check, folder)).not.toEqual(trusted)
})
