import { readFileSync, renameSync, rmSync } from 'node:fs'
import { expect, it, vi } from 'vitest'
import { serve } from '../net/testing/servers'
import { eventually, startApp, write } from './testing/app'

const here = { kind: 'file', path: '.' }

it('follows the file, and keeps running while it is broken', async () => {
  const app = startApp([{ ...here, id: 'a' }])
  await eventually(app.states).toEqual({ a: 'ok' })
  const onProblems = vi.fn()
  app.checks.onProblems(onProblems)
  write(app.paths.checks, '[{"id": "a", "ki')
  await eventually(() => app.checks.problems()).toMatchObject([{ file: app.paths.checks, line: 1 }])
  expect(app.states()).toEqual({ a: 'ok' })
  write(app.paths.checks, [{ ...here, id: 'b' }])
  await eventually(app.states).toEqual({ b: 'ok' })
  expect(onProblems).toHaveBeenCalledTimes(2)
  expect(app.events).toEqual(['result a ok', 'removed a', 'change b pending', 'result b ok'])
})

it('carries on when the file is moved away, as a mistake, until one is saved that lists no checks', async () => {
  const app = startApp([{ ...here, id: 'a' }])
  renameSync(app.paths.checks, `${app.paths.checks}.old`)
  await eventually(() => app.checks.problems()).toMatchObject([{ message: expect.stringContaining('is missing') }])
  await eventually(app.states).toEqual({ a: 'ok' })
  await expect(app.call('checks.save', { definition: { ...here, id: 'b' } })).rejects.toThrow('is missing')

  write(app.paths.checks, [])
  await eventually(() => Object.keys(app.states())).toEqual(['hardware'])
  rmSync(app.paths.checks)
  app.log.lines.length = 0
  await eventually(() => app.log.lines).toContain(`file: Read ${app.paths.checks}: no mistakes`)
  expect(app.checks.problems()).toEqual([])
})

it('logs each change of state once, with its reason', async () => {
  const app = startApp([{ kind: 'file', id: 'a', path: 'beat' }])
  await app.checks.run(['a'])
  await app.checks.run(['a'])
  write(`${app.paths.home}/beat`, '')
  await app.checks.run(['a'])
  expect(app.log.lines.filter((line) => line.startsWith('check'))).toEqual([
    expect.stringMatching(/^check failing: a: file not found/),
    'check ok: a: was failing',
  ])
})

it('keeps the built-in check when the first one is added', async () => {
  const app = startApp()
  await expect(app.call('checks.delete', { key: 'hardware' })).rejects.toThrow('Disable it instead')
  expect(await app.call('checks.save', { definition: { ...here, id: 'a' } })).toEqual({ issues: [] })
  await app.call('checks.setEnabled', { key: 'hardware', enabled: false })
  await eventually(app.states).toEqual({ hardware: 'disabled', a: 'ok' })
})

it('edits the file, keeping its comments and the ids of other checks, and saves no mistake', async () => {
  const app = startApp(
    '[\n  // first\n  {\n    "id": "a",\n    "kind": "file", // inside\n    "path": "x"\n  },\n  { "kind": "file", "path": "." }\n]',
  )
  const issuesOf = async (definition) => (await app.call('checks.save', { key: 'a', definition })).issues
  expect(await issuesOf({ kind: 'file' })).toEqual([{ path: ['path'], message: 'is required' }])
  expect(await issuesOf({ ...here, id: 'check-1' })).toMatchObject([{ path: ['id'] }])
  expect(await issuesOf({ ...here, id: 'a' })).toEqual([])
  await app.call('checks.setEnabled', { key: 'a', enabled: false })
  expect(app.states().a).toBe('disabled')
  await app.call('checks.setEnabled', { key: 'a', enabled: true })
  await eventually(app.states).toEqual({ a: 'ok', 'check-1': 'ok' })
  expect(readFileSync(app.paths.checks, 'utf8')).toMatch(/first[^]*inside/)
  await app.call('checks.delete', { key: 'a' })
  expect(app.states()).toEqual({ 'check-1': 'ok' })
})

it('shows the page no secret, and loses none in a trial or an edit', async () => {
  vi.stubEnv('ROBOT_HOST', '127.0.0.1')
  const seen = new Set()
  const { port } = await serve((request, response) => {
    seen.add(request.headers.authorization)
    response.end('{"battery": 12}')
  })
  const url = `http://\${env:ROBOT_HOST}:${port}/`
  const app = startApp([
    { id: 'a', kind: 'http', url, headers: { Authorization: 'Bearer hunter22' }, expect: { battery: { min: 20 } } },
  ])
  const [status] = await app.call('checks.run', {}, 'link')
  expect(status).toMatchObject({ reasons: ['battery 12% is below 20%'], link: { loss: 0 } })
  expect(status).not.toHaveProperty('alert')
  const [list, definition] = [await app.call('checks.list'), await app.call('checks.definition', { key: 'a' })]
  expect(list).toMatchObject([
    { target: url, expectations: [{ path: 'battery', rule: { min: 20 }, value: 12, ok: false }] },
  ])
  expect(JSON.stringify([list, definition])).not.toMatch(/hunter22|127\.0\.0\.1/)

  const draft = { key: 'a', definition: { ...definition, expect: { battery: { min: 10 } } } }
  expect(await app.call('checks.trial', draft)).toMatchObject({ ok: true, state: 'ok', data: { battery: 12 } })
  await app.call('checks.save', draft)
  await eventually(app.states).toEqual({ a: 'ok' })
  expect([...seen]).toEqual(['Bearer hunter22'])
  const halfEdited = { key: 'a', definition: { ...definition, headers: { Authorization: 'Basic ***' } } }
  expect((await app.call('checks.save', halfEdited)).issues).toMatchObject([{ path: ['headers', 'Authorization'] }])
  vi.unstubAllEnvs()
})

it('refuses in place what the loader would report, and a value that it would read as another', async () => {
  const app = startApp([
    { ...here, id: 'a', intervalSeconds: 0 },
    { ...here, id: 'b', dependsOn: ['a'] },
  ])
  const mqtt = { kind: 'mqtt', url: 'mqtt://127.0.0.1:1', topic: 'a', enabled: false }
  const refused = async (definition: object, key?: string) =>
    (await app.call('checks.save', { key, definition: { id: key ?? 'c', ...definition } })).issues.map(
      ({ path }: any) => path.join('.'),
    )
  for (const [definition, path] of [
    [{ ...here, expect: { '': { max: 1 } } }, 'expect'],
    [{ ...mqtt, url: 'ws://127.0.0.1:1' }, 'url'],
    [{ ...mqtt, topic: 'a/#/b' }, 'topic'],
    [{ ...here, intervalSeconds: -3 }, 'intervalSeconds'],
    [{ ...here, timeoutMs: 5 }, 'timeoutMs'],
    [{ ...here, dependsOn: ['nobody'] }, 'dependsOn.0'],
    [{ ...here, dependsOn: ['c'] }, 'dependsOn.0'],
    [{ kind: 'tcp', host: 'http://127.0.0.1', port: 1 }, 'host'],
    [{ kind: 'http', url: 'http://127.0.0.1:1', headers: { 'a b': 'c' } }, 'headers.a b'],
  ] as const)
    expect(await refused(definition)).toEqual([path])
  expect(await refused({ ...here, dependsOn: ['b'] }, 'a')).toEqual(['dependsOn.0'])
  expect(await refused({ ...here, intervalSeconds: 0, description: 'as it was' }, 'a')).toEqual([])
  expect([Object.keys(app.states()), app.checks.problems()]).toEqual([['a', 'b'], []])
})
