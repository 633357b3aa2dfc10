import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { parse } from 'yaml'
import { VERSION } from '#shared/version'
import { root } from '../../scripts/support/paths'
import { binOf, run } from '../../scripts/support/run'
import { provideElectron } from '../../scripts/test-tools/electron'
import { doMainJob } from '../main-job/scenario'
import { LOOPBACK_ONLY_FLAGS } from '../support/browser'
import { startProcess } from '../support/process'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'

const [OFF, ON] = ['0'.charCodeAt(0), '1'.charCodeAt(0)]

/** Builds the Linux folder target from the shipped configuration, on the Electron that the tests have. */
async function buildFolder(scratch: Scratch, name: string, overrides: object): Promise<string> {
  const { dist, version } = await provideElectron()
  const config = await scratch.write(`${name}.json`, {
    ...parse(readFileSync(join(root, 'electron-builder.yml'), 'utf8')),
    electronDist: dist,
    electronVersion: version,
    directories: { output: join(scratch.dir, name) },
    ...overrides,
  })
  await run(process.execPath, [binOf('electron-builder'), '--linux', 'dir', '--config', config], { cwd: root })
  return join(scratch.dir, name, 'linux-unpacked', 'belfry-app')
}

test.describe.configure({ timeout: 300_000 })

test(
  'the packaged app does the main job',
  { tag: '@linux' },
  async ({ scratch, launchApp, belfry, dsh, desktop, httpServer }) => {
    // Playwright attaches through --inspect, which the fuses turn off.
    const app = await launchApp({ executablePath: await buildFolder(scratch, 'open', { electronFuses: null }) })
    expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true)
    await doMainJob(app, { belfry, dsh, desktop, httpServer })

    await belfry.api('setup.installPlugin', { profiles: ['web'], watchOnly: false })
    // The main job leaves the battery low, and nothing else is at fault.
    const { stdout } = await belfry.cli(['doctor'])
    expect(stdout.match(/^FAULT.*/gm)).toEqual([expect.stringContaining('battery 12% is below 20%')])
  },
)

test(
  'with its fuses flipped it starts, and is no Node',
  { tag: '@linux' },
  async ({ scratch, belfry, desktop: _desktop, sshd, mosquitto }) => {
    const program = await buildFolder(scratch, 'hardened', {})
    expect(await getCurrentFuseWire(program)).toMatchObject({
      [FuseV1Options.RunAsNode]: OFF,
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: OFF,
      [FuseV1Options.EnableNodeCliInspectArguments]: OFF,
      [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: ON,
      [FuseV1Options.OnlyLoadAppFromAsar]: ON,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: OFF,
    })

    // Each of these kinds loads a library from the archive.
    await scratch.write(join(scratch.home, '.ssh', 'known_hosts'), await sshd.knownHost())
    await mosquitto.publish('robot', '{}', { retain: true })
    await belfry.writeChecks([
      { id: 'a', kind: 'hardware', metrics: ['processes'] },
      { id: 'b', kind: 'ssh', host: '127.0.0.1', port: sshd.port, user: sshd.user, password: sshd.password },
      { id: 'c', kind: 'mqtt', url: mosquitto.url, topic: 'robot' },
    ])
    startProcess(scratch, program, ['--no-sandbox', '--hidden', ...LOOPBACK_ONLY_FLAGS], {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    })
    await belfry.ready()
    await expect
      .poll(() => belfry.status())
      .toMatchObject({ problems: [], checks: Array.from('abc', (id) => ({ id, state: 'ok' })) })
    expect((await belfry.api('app.info')).desktop).toBe(true)

    await test.step('it is the belfry command too, also with no display', async () => {
      const [written, beside] = [join(scratch.home, '.local', 'bin', 'belfry'), join(dirname(program), 'belfry')]
      const env = { DISPLAY: '' }
      const command = (...args: string[]) => startProcess(scratch, written, args, { env }).exited
      const status = await command('status', '--json')
      expect([status.code, status.stderr, JSON.parse(status.stdout).checks.length]).toEqual([0, '', 3])
      expect(await command('--version')).toMatchObject({ code: 0, stdout: `${VERSION}\n` })
      expect(await command('ack', '--', '--inspect')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('no open alert'),
      })
      expect((await command('check', '--id', 'b')).code).toBe(0)
      expect((await command('quit')).code).toBe(0)
      expect((await command('status')).code).toBe(2)

      const server = startProcess(scratch, beside, ['serve', '--port', '0'], { env })
      await server.waitForOutput(/Dashboard: http/)
      expect((await belfry.api('app.info')).desktop).toBe(false)
      expect((await server.stop('SIGTERM')).code).toBe(0)
    })
  },
)
