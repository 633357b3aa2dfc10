import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { doctorMessages } from '../../src-shared/messages/doctor'
import { remove } from '../../src-shared/node/paths'
import { VERSION } from '../../src-shared/version'
import { expect, test } from '../support/test'
import { layOutEarlierPlugins } from './earlier-plugins'

const toolsOffered = (run: any): string[] => run.model.steps()[0].tools.map((tool: any) => tool.function.name)

test('plugin install and remove, with doctor at each stage', async ({ belfry, dsh, scratch }) => {
  const doctor = () => belfry.cli(['doctor'])
  const bare = await doctor()
  expect(bare.code).toBe(1)
  expect(bare.stdout).toMatch(
    /FAULT +The plugin is not in the profile web\.\n +Fix: Run "belfry plugin install --profile web"/,
  )
  expect(bare.stdout).toMatch(/FAULT +Belfry is not running/)
  expect(bare.stdout).toMatch(/ok +DSH 0\.1\.0-rc\.8/)

  const installed = await belfry.cli(['plugin', 'install'])
  expect(installed.stdout).toContain('Installed in the profile web.\nInstalled in the profile headless.')
  const server = await belfry.serve()
  // Only Linux can be without a display.
  const note = process.platform === 'linux' ? 'alerts reach nobody' : doctorMessages.en.toastsUnknown
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringContaining(note) })
  await server.stop()

  // The profile has its own copy, so DSH does not depend on Belfry's folder.
  await remove(belfry.home)
  expect(toolsOffered(await dsh.run([], { plugin: false }))).toContain('status_check')

  const copy = join(scratch.dshHome, 'profiles', 'headless', 'belfry-plugin')
  const manifest = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'))
  await scratch.write(join(copy, 'package.json'), { ...manifest, version: '0.0.1' })
  expect((await doctor()).stdout).toContain(`The profile headless has plugin 0.0.1, and this is Belfry ${VERSION}`)

  expect((await belfry.cli(['plugin', 'install', '--profile', 'headless', '--watch-only'])).code).toBe(0)
  expect((await doctor()).stdout).toContain(`Plugin ${VERSION} in the profile headless`)
  expect(toolsOffered(await dsh.run([], { plugin: false }))).not.toContain('status_check')

  expect((await belfry.cli(['plugin', 'remove'])).stdout).toContain('Removed from the profile headless.')
  expect(existsSync(copy)).toBe(false)
  expect((await dsh.run([], { plugin: false })).code).toBe(0)

  expect((await belfry.cli(['plugin', 'install', '--profile', '../x'])).stderr).toContain('is not a profile name')
  expect((await belfry.cli(['plugin', 'install', '--profile', 'desktop'])).stdout).toContain(
    join(belfry.home, 'plugin'),
  )
  expect(existsSync(join(scratch.dshHome, 'profiles', 'desktop'))).toBe(false)
})

test(
  'DSH that was started without being on the PATH is still found',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const PATH = join(scratch.dir, 'bin')
    const missing = await belfry.cli(['plugin', 'install'], { env: { PATH } })
    expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('DSH was not found') })
    expect((await belfry.cli(['doctor'], { env: { PATH } })).stdout).toContain('npm install -g pnpm')

    await dsh.run([], { plugin: false })
    mkdirSync(PATH)
    symlinkSync(dsh.install.node, join(PATH, 'node'))
    expect((await belfry.cli(['doctor'], { env: { PATH } })).stdout).toMatch(/ok +DSH 0\.1\.0-rc\.8/)
    expect((await belfry.cli(['plugin', 'install'], { env: { PATH } })).stderr).toContain('pnpm is not on the PATH')
  },
)

test(
  'DSH in npx’s cache is found, the newest before a link that an older one left',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const PATH = join(scratch.dir, 'bin')
    mkdirSync(PATH)
    symlinkSync(dsh.install.node, join(PATH, 'node'))
    const cli = (...args: string[]) => belfry.cli(args, { env: { PATH } })

    const { stderr } = await cli('plugin', 'install', '--profile', 'headless')
    const [, words, folder] = /npx @deepseek-ai\/dsh (plugin .*) "(.*)"/.exec(stderr)!
    expect((await dsh.cli([...words.split(' '), folder])).code).toBe(0)
    expect(toolsOffered(await dsh.run([], { plugin: false }))).toContain('status_check')

    async function cache(version: string, whole = true) {
      const root = join(scratch.home, '.npm/_npx', version, 'node_modules/@deepseek-ai/dsh')
      await scratch.write(join(root, 'package.json'), { version, bin: { dsh: 'lib/bin.js' } })
      if (whole) await scratch.write(join(root, 'lib/bin.js'), `console.log('${version}')`)
    }
    await cache('0.1.0-rc.6')
    expect((await cli('doctor')).stdout).toContain('DSH 0.1.0-rc.8')
    await Promise.all([cache('0.2.9'), cache('0.2.10-rc.1'), cache('0.2.10'), cache('0.3.0', false)])
    expect((await cli('doctor')).stdout).toContain('DSH 0.2.10 is untested')
  },
)

test('a plugin that is switched off in DSH is not called installed', async ({ belfry, dsh, scratch }) => {
  const install = () => belfry.cli(['plugin', 'install', '--profile', 'headless'])
  const profile = join(scratch.dshHome, 'profiles', 'headless')
  await install()
  const patch = await scratch.write(join(profile, 'cordis.patch.yml'), [{ id: 'belfry', disabled: true }])
  expect(toolsOffered(await dsh.run([], { plugin: false }))).not.toContain('status_check')
  const { code, stdout } = await install()
  expect(code).toBe(1)
  expect(stdout).toContain(`remove "disabled" from the row "belfry" in ${patch}`)
  expect(stdout).not.toContain('Installed')

  await scratch.write(join(scratch.dshHome, 'cordis.patch.yml'), [{ id: 'belfry', disabled: false }])
  expect(toolsOffered(await dsh.run([], { plugin: false }))).toContain('status_check')
  expect((await install()).code).toBe(0)

  // As a newer DSH's plugin manager leaves it.
  const manifest = JSON.parse(readFileSync(join(profile, 'package.json'), 'utf8'))
  manifest.dsh.profile.bundles.pop()
  await scratch.write(join(profile, 'package.json'), manifest)
  expect((await belfry.cli(['doctor'])).stdout).toMatch(
    /FAULT +The plugin is switched off in the profile headless.*\n.*dsh\.profile\.bundles/,
  )
})

test(
  'doctor names a bad file, an unreachable hub and a missing notification service',
  { tag: '@linux' },
  async ({ belfry, scratch, desktop: _desktop }) => {
    await belfry.writeChecks('[\n{ "kind": "htp" }]')
    const server = await belfry.serve()
    // Frozen, or it would write the file again.
    server.child.kill('SIGSTOP')
    scratch.defer(() => server.child.kill('SIGCONT'))
    rmSync(join(belfry.home, 'hub.json'))
    const { stdout } = await belfry.cli(['doctor'])
    expect(stdout).toMatch(/FAULT .*runtime-checks\.json:2: .*did you mean "http"\?/)
    expect(stdout).toMatch(/FAULT +Belfry is running but cannot be reached/)
    expect(stdout).toMatch(/ok +A notification service is available/)

    const noBus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${belfry.home}/no-bus` }
    expect((await belfry.cli(['doctor'], { env: noBus })).stdout).toMatch(
      /FAULT +This desktop has no notification service/,
    )
  },
)

test('import brings over checks, settings and rules, and keeps what the user has', async ({ belfry, scratch }) => {
  await layOutEarlierPlugins(scratch)
  const config = await belfry.writeConfig('{\n  // mine\n  "board": { "windowSec": 300 }\n}')

  const preview = await belfry.cli(['import'], { cwd: scratch.workspace })
  expect(preview.stdout).toContain('Nothing is changed yet')
  expect(preview.stdout).toContain('did you mean "http"?')
  expect(preview.stdout).toContain('plugin.reminderMinutes: must be at most 120')
  expect(preview.stdout).toContain('board.windowSec: Belfry has one already')
  expect(existsSync(join(belfry.home, 'runtime-checks.json'))).toBe(false)

  expect((await belfry.cli(['import', scratch.workspace, '--yes'])).stdout).toContain('Imported.')
  expect(readFileSync(config, 'utf8')).toContain('// mine')
  expect(parse(readFileSync(config, 'utf8'))).toEqual({
    board: { windowSec: 300, enabled: ['loss', 'latency'] },
    plugin: {
      probeSeconds: 10,
      control: { escalateAt: 0.4 },
      feedforward: [{ id: 'flash', tools: ['bash'], pattern: '\\bflash\\b', action: 'dry-run+confirm' }],
    },
  })
  const { checks, problems } = JSON.parse((await belfry.cli(['check', '--json'])).stdout)
  expect(problems).toEqual([])
  expect(Object.fromEntries(checks.map((check) => [check.id, check.state]))).toEqual({
    hardware: 'ok',
    'check-0': 'ok',
    probe: 'ok',
  })

  expect((await belfry.cli(['import', scratch.workspace, '--yes'])).stdout).toContain('There is nothing to import.')
})
