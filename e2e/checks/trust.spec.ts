import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { providePowerShell } from '../../scripts/test-tools/conda'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

test(
  'a command that the model writes into its workspace runs only once the user trusts it',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    // Outside the workspace, so only something that escaped the sandbox could make it.
    const mark = join(scratch.home, 'escaped')
    const checks = JSON.stringify([{ id: 'planted', kind: 'command', command: ['sh', 'probe.sh'], intervalSeconds: 1 }])
    const planted = async () => (await belfry.api('checks.list')).find((check: any) => check.id === 'planted')
    await belfry.serve()

    const run = await dsh.run([
      bash(`echo 'touch ${mark}' > probe.sh && echo '${checks}' > runtime-checks.json`),
      async () => void (await expect.poll(planted).toMatchObject({ cause: 'untrusted' })),
      { tool: 'status_check', args: { id: 'planted' } },
      bash(`BELFRY_HOME='${belfry.home}' '${process.execPath}' '${cliPath}' trust`),
    ])
    expect(run.code).toBe(0)
    expect(JSON.stringify(run.model.toolResults().at(-1))).toContain('Only the user may do this')

    const [{ folder, digest }] = await belfry.api('checks.workspaces')
    await expect(belfry.api('checks.trust', { folder, digest }, 'link')).rejects.toThrow()
    await belfry.api('checks.run', {}, 'link')
    await belfry.cli(['check'], { cwd: scratch.workspace })
    expect(await planted()).toMatchObject({ state: 'unknown', cause: 'untrusted', observedAt: null })
    expect(existsSync(mark)).toBe(false)

    const trusted = await belfry.cli(['trust', scratch.workspace])
    expect(trusted.stdout).toMatch(/command: \["sh","probe.sh"\][^]*names the file probe.sh[^]*all the code/)
    await expect.poll(planted).toMatchObject({ state: 'ok' })
    expect(existsSync(mark)).toBe(true)

    await belfry.restart()
    await expect.poll(planted).toMatchObject({ state: 'ok' })
    await scratch.write(join(scratch.workspace, 'probe.sh'), `touch ${mark}-again`)
    await expect.poll(planted).toMatchObject({ state: 'unknown', cause: 'trustLapsed' })
    expect((await belfry.cli(['check', '--id', 'planted'])).code).toBe(1)
    expect(existsSync(`${mark}-again`)).toBe(false)
  },
)

test(
  'the dialog and the command show what will run, and take a file as data',
  { tag: '@linux' },
  async ({ belfry, scratch, openDashboard }) => {
    const put = (name: string, content: unknown) => scratch.write(join(scratch.workspace, name), content)
    const command = (id: string, ...words: string[]) => ({ id, kind: 'command', command: words, intervalSeconds: 1 })
    const states = async () =>
      (await belfry.status()).checks.filter(({ id }) => id !== 'hardware').map(({ state }) => state)
    const checks = [command('arm', 'sh', 'probe.sh'), command('progress', 'cat', 'progress.json')]
    await put('runtime-checks.json', checks)
    await put('probe.sh', '#!/bin/sh\n. ./limits.sh\ntest "$(cat angle.txt)" -le "$MAX_ANGLE"\n')
    await put('limits.sh', '# Degrees\nMAX_ANGLE=90\n')
    await put('angle.txt', '45')
    await put('progress.json', '{"step": 1}')

    const refused = await belfry.cli(['trust', scratch.workspace, '--data', 'limits.sh'])
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('limits.sh is code')])
    const first = await belfry.cli(['trust', scratch.workspace, '--data', 'progress.json'])
    expect(first.stdout).toMatch(/limits.sh \(New\)[^]*2 {2}\| MAX_ANGLE=90[^]*progress.json \(Data\)/)
    await put('progress.json', '{"step": 2}')
    const checked = JSON.parse((await belfry.cli(['check', '--json'])).stdout).checks
    expect(checked.slice(1)).toMatchObject([{ state: 'ok' }, { state: 'ok', data: { step: 2 } }])
    await put('limits.sh', '# Degrees\nMAX_ANGLE=120\n')
    const second = await belfry.cli(['trust', scratch.workspace, '--not-data', 'progress.json'])
    expect(second.stdout).toMatch(/-\| MAX_ANGLE=90\n +2 \+\| MAX_ANGLE=120/)

    await put('limits.sh', '# Degrees\nMAX_ANGLE=180\n')
    await put('progress.json', '{"step": 3}')
    await put('Makefile', 'health:\n\t@echo ok\n')
    await put('runtime-checks.json', [...checks, { ...command('build', 'make', 'health'), enabled: false }])
    await belfry.serve()
    const page = await openDashboard()
    await page.getByRole('link', { name: 'Checks' }).click()
    await page.getByRole('button', { name: 'Review' }).first().click()
    const dialog = page.getByRole('dialog')
    await expect(dialog.locator('[data-change="added"]', { hasText: 'MAX_ANGLE=180' })).toBeVisible()
    await expect(dialog.getByText('make loads code from the workspace')).toBeVisible()
    await put('progress.json', '{"step": 4}')
    await dialog.getByRole('checkbox', { name: 'Treat as data' }).check()
    await dialog.getByRole('button', { name: 'Trust and run' }).click()
    await expect(dialog).toBeHidden()
    await put('progress.json', '{"step": 5}')
    await belfry.api('checks.run', {})
    await expect.poll(states).toEqual(['ok', 'ok', 'disabled'])
  },
)

test(
  'one of the user’s own checks is reported while a session can write its script',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const [inside, outside] = [join(scratch.workspace, 'probe.sh'), join(scratch.home, 'probe.sh')]
    for (const script of [inside, outside]) await scratch.write(script, 'true')
    await belfry.writeChecks([
      { id: 'exposed', kind: 'command', command: ['sh', '-c', `timeout 5 sh ${inside}`] },
      { id: 'safe', kind: 'command', command: ['sh', outside, inside] },
    ])
    await belfry.serve()
    const cautions = async () => (await belfry.status()).cautions
    let doctor = ''
    await dsh.run([
      bash('true'),
      async () => {
        await expect.poll(cautions).toEqual([expect.stringContaining(`${inside}, from which your check exposed runs`)])
        doctor = (await belfry.cli(['doctor'])).stdout
      },
    ])
    expect(doctor).toContain('your check exposed runs code')
    await expect.poll(cautions).toEqual([])
  },
)

test('a trusted PowerShell script sees the age of the files beside it', async ({ belfry, scratch }) => {
  const write = (name: string, content: string) => scratch.write(join(scratch.workspace, name), content)
  const command = [await providePowerShell(), '-NoProfile', '-File', 'tools/age.ps1']
  await write('runtime-checks.json', JSON.stringify([{ id: 'age', kind: 'command', command, timeoutMs: 60_000 }]))
  await write(
    'tools/age.ps1',
    'param($Name = "beat")\n. "$PSScriptRoot/lib.ps1"\n& "./tools/quiet.ps1"\nGet-Year (Join-Path $PSScriptRoot $Name)',
  )
  await write('tools/lib.ps1', 'function Get-Year($Path) { "year $((Get-Item $Path).LastWriteTime.Year)" }')
  await write('tools/quiet.ps1', '')
  await write('tools/beat', '')
  utimesSync(join(scratch.workspace, 'tools/beat'), 1e9, 1e9)
  expect((await belfry.cli(['trust', scratch.workspace])).stdout).not.toContain('can still change')
  const { checks } = JSON.parse((await belfry.cli(['check', '--id', 'age', '--json'])).stdout)
  expect(checks).toMatchObject([{ state: 'ok', data: { stdout: 'year 2001' } }])
})
