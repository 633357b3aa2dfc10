import { readFileSync } from 'node:fs'
import { root } from '../../scripts/support/paths'
import { processTree, startProcess } from '../support/process'
import { expect, test } from '../support/test'

test(
  '`npm start` with no display says why and serves; arguments and exit codes pass through',
  { tag: '@linux' },
  async ({ scratch, belfry }) => {
    const env = { npm_config_update_notifier: 'false' }
    const npmStart = (...args: string[]) =>
      startProcess(scratch, 'npm', ['--prefix', root, '--silent', 'start', '--', ...args], { env })
    const app = npmStart()
    scratch.defer(() => belfry.cli(['quit']))
    await app.waitForOutput(/Dashboard: http:\/\/127\.0\.0\.1:\d+/)
    expect(app.output()).toContain('There is no display')

    const commands = processTree(app.pid).map((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))
    expect(commands.filter((command) => /tsx|esbuild/.test(command))).toEqual([])
    expect(commands.at(-1)).toContain('cli.js')

    const status = await npmStart('status', '--json').exited
    expect(JSON.parse(status.stdout).activity.calls).toBe(0)

    await belfry.cli(['quit'])
    expect((await app.exited).code).toBe(0)
    expect((await npmStart('status').exited).code).toBe(2)
  },
)
