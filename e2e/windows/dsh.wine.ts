import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash } from '../support/scripts'
import { expect, test, windowsPath } from './rig'

test('the plugin installs, refuses and reports, also what happened while the app was closed', async ({
  belfry,
  scratch,
  windows,
}) => {
  const installed = await belfry.cli(['plugin', 'install', '--profile', 'headless'])
  expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining('Installed in the profile headless.') })
  await belfry.writeChecks([{ id: 'robot', kind: 'file', path: 'no-heartbeat' }])
  await belfry.writeConfig({ plugin: { feedforward: [{ id: 'motion', pattern: 'armctl', unless: 'robot' }] } })
  const pwsh = (command: string) => ({ ...bash(command), tool: 'pwsh' })

  const closed = await windows.dsh([
    { tool: 'write', args: { file_path: '笔记.txt', content: '电' } },
    { tool: 'read', args: { file_path: 'missing.txt' } },
  ])
  expect(closed.code).toBe(0)
  expect(readFileSync(join(scratch.workspace, '笔记.txt'), 'utf8')).toBe('电')
  expect(existsSync(join(belfry.home, 'spool'))).toBe(true)

  await belfry.serve()
  const open = await windows.dsh([
    { tool: 'status_check', args: {} },
    pwsh('armctl move'),
    pwsh('Remove-Item -Recurse C:\\no-such-folder'),
    pwsh('Remove-Item -Recurse .\\dist'),
  ])
  expect(open.code).toBe(0)
  const [checks, move] = open.model.toolResults()
  expect(checks).toContain('robot: FAILING')
  expect(move).toMatch(/interlock "motion".*failing/)
  // Nobody can be asked in a headless run, so the built-in rule only records the delete outside the workspace.
  expect(readFileSync(join(belfry.home, 'state_log.ndjson'), 'utf8').match(/"recorded"/g)).toHaveLength(1)
  await expect
    .poll(() => belfry.status())
    .toMatchObject({
      activity: { calls: 6, outcomes: { failed: 1, blocked: 1 } },
      sessions: [{ cwd: windowsPath(scratch.workspace) }, { cwd: windowsPath(scratch.workspace) }],
    })
  expect(await belfry.api('app.errors')).toMatchObject({ app: 0, plugin: 0 })
})
