import { writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod/mini'
import { pluginSchema } from '#shared/config/plugin'
import { openFolder } from './testing/folder'
import { startOnFakeHost } from './testing/services'
import { failing, reading } from './testing/situations'

const PATIENT = { timeout: 15_000 }

async function start(row?: object) {
  const folder = await openFolder()
  const plugin = startOnFakeHost(folder.belfryHome, row)
  onTestFinished(plugin.stop)
  return { ...plugin, folder, session: plugin.addSession('one', folder.workspace) }
}

test("takes the earlier plugin's settings, with the same defaults", () => {
  const defaults = {
    enabled: true,
    probeSeconds: 30,
    statusIntervalSeconds: 30,
    reminderMinutes: 10,
    staleMinutes: 10,
    checksFile: 'runtime-checks.json',
    sectionOrder: 21,
  }
  expect(z.parse(pluginSchema, {})).toMatchObject({ ...defaults, language: 'en', watchOnly: false })
  const edges = { probeSeconds: 600, statusIntervalSeconds: 5, reminderMinutes: 120, staleMinutes: 1 }
  const earlier = { ...defaults, ...edges, watchFiles: ['package.json', 'package.json'], checksFile: 'D:\\checks.json' }
  expect(z.parse(pluginSchema, earlier)).toMatchObject(earlier)
})

test('enabled, watchOnly, language and sectionOrder take effect at once', async () => {
  const { session, configure, tools, sections } = await start()
  expect(await session.step()).toContain('Full report')
  for (const off of [{ enabled: false }, { watchOnly: true }]) {
    configure(off)
    expect([await session.step(), tools.size, sections.size]).toEqual([undefined, 0, 0])
    configure({ language: 'zh-CN', sectionOrder: 5 })
    expect(await session.step()).toContain('完整报告')
    expect([...tools.keys()]).toEqual(['runtime_env', 'status_check'])
    expect([...sections]).toEqual([expect.objectContaining({ order: 5, text: expect.stringContaining('快照') })])
  }
  session.agent.dispose()
  expect(sections.size).toBe(0)
})

test('probes again after a call that may write, and not after a read', async () => {
  const { session, folder } = await start({ watchFiles: ['notes.md'] })
  await session.use('runtime_env')
  await session.step()
  folder.write('notes.md', '')
  await session.finishCall('read')
  await session.finishCall('bash', { command: 'cat notes.md | head' })
  expect(await session.step()).toBeUndefined()
  expect(await session.use('runtime_env')).toMatchObject({ changed: false })

  await session.finishCall('write')
  await expect.poll(session.step, PATIENT).toMatch(/Update\nFile notes.md appeared/)
})

test.skipIf(process.platform === 'win32')('goes on without a slow probe, and tells its result later', async () => {
  const { session, folder } = await start()
  folder.sh('touch a && git init -q . && mkfifo ../gate')
  const wait = `case "$*" in *' status '*) cat '${folder.dir}/gate';; esac`
  folder.write('../bin/git', `#!/bin/sh\n${wait}\nexec '${folder.sh('command -v git').trim()}' "$@"\n`, 0o755)
  vi.stubEnv('PATH', join(folder.dir, 'bin') + delimiter + process.env.PATH)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(await session.step()).not.toContain('Work tree')
  await writeFile(join(folder.dir, 'gate'), '')
  await expect.poll(session.step, PATIENT).toContain('Work tree: no tracked changes, 1 untracked')
})

test.skipIf(process.platform === 'win32')('tells of a change of branch at the next step', async () => {
  const { session, folder } = await start()
  folder.write('a', '')
  folder.commitAll()
  await session.step()
  await session.use('runtime_env')
  // The step's deadline never comes, however busy this machine is.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  folder.sh('git checkout -qb fix')
  await session.finishCall('bash')
  expect(await session.step()).toMatch(/Update\nGit: branch fix.*; was branch main at \w{7}/)
})

test('a cancelled step is not counted as told', async () => {
  const { session, link } = await start()
  session.agent.startTurn()
  link.settled = async () => session.agent.cancel({}, {})
  expect(await session.step()).toBeUndefined()
  link.settled = async () => {}
  session.agent.startTurn()
  expect(await session.step()).toContain('Full report')
})

describe('the tools', () => {
  test('give the earlier fields, and count as a push unless a program called them', async () => {
    const { session, link } = await start()
    link.current = [reading('arm', { observedAt: 1e12 })]
    expect(await session.use('runtime_env', { refresh: 'true' })).toEqual({
      text: expect.stringContaining('Git: not a repository'),
      observedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      changed: true,
    })
    await session.step()
    const ok = { text: expect.stringContaining('Check arm: ok'), observedAt: '2001-09-09T01:46:40.000Z', healthy: true }
    expect(await session.use('status_check', { id: null })).toEqual({ ...ok, changed: true })
    expect(await session.use('status_check', '')).toEqual({ ...ok, changed: false })

    link.runChecks = vi.fn(async () => (link.current = [failing('arm')]))
    expect(await session.use('status_check', { refresh: false })).toMatchObject({ healthy: true })
    expect(await session.use('status_check', { id: 'arm' })).toMatchObject({ healthy: false, changed: true })
    expect(link.runChecks.mock.calls.map((call: unknown[]) => call[1])).toEqual(['arm'])
    expect(await session.step()).toBeUndefined()

    link.runChecks = async () => (link.current = [reading('arm')])
    await session.use('status_check', {}, { parent: Symbol() })
    expect(await session.step()).toContain('Check arm: ok')
  })

  test.each([
    ['runtime_env', '{broken', /must be a JSON object/],
    ['runtime_env', { refresh: 'perhaps' }, /^Invalid arguments: refresh: /],
    ['runtime_env', { refesh: true }, /refresh/],
    ['status_check', { id: ['arm'] }, /^Invalid arguments: id: /],
    ['status_check', { id: 'leg' }, 'There is no check leg. The checks are: arm'],
  ])('%s refuses %j', async (tool, args, message) => {
    const { session, link } = await start()
    link.current = [reading('arm')]
    await expect(session.use(tool, args)).rejects.toThrow(message)
  })

  test('status_check can be cancelled, and says when the app does not answer', async () => {
    const { session, link } = await start()
    link.current = [reading('arm')]
    const cancel = new AbortController()
    link.runChecks = () => new Promise(() => cancel.abort(new Error('cancelled')))
    await expect(session.use('status_check', {}, { signal: cancel.signal })).rejects.toThrow('cancelled')

    link.runChecks = () => Promise.reject(new Error('Belfry did not answer'))
    const { text, healthy } = await session.use('status_check')
    expect(text).toMatch(/could not be run now \("Belfry did not answer"\).*\nCheck arm.*\nThis computer: CPU/)
    expect(healthy).toBe(false)
  })
})
