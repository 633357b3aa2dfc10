import { join } from 'node:path'
import { freePort } from '../support/http'
import { expect, test, windowsPath } from './rig'

test(
  'each kind of check passes, and fails with its reason',
  { tag: '@linux' },
  async ({ belfry, httpServer, mosquitto, scratch, sshd }) => {
    const robot = await httpServer(() => ({ volts: 21 }))
    await mosquitto.publish('arm/state', { volts: 21 }, { retain: true })
    await scratch.write(join(belfry.home, 'known_hosts'), await sshd.knownHost())
    const file = await scratch.write('电池 state.json', Buffer.from('\uFEFF{"volts": 21}\r\n', 'utf16le'))
    const batch = await scratch.write('my tools/volts.cmd', '@echo {"volts": 21}\r\n')
    const login = { host: `${sshd.user}@${sshd.host}`, port: sshd.port, keyFile: windowsPath(sshd.keyPath) }
    const sources = {
      http: { kind: 'http', url: robot.url },
      file: { kind: 'file', path: windowsPath(file), json: true },
      program: { kind: 'command', command: ['node', '-p', 'JSON.stringify({ volts: 21 })'] },
      batch: { kind: 'command', command: [windowsPath(batch)] },
      ssh: { kind: 'ssh', ...login, command: `echo '{"volts": 21}'` },
      mqtt: { kind: 'mqtt', url: mosquitto.url, topic: 'arm/state' },
    }
    const cases: [check: object, reason?: RegExp][] = [
      ...Object.entries(sources).flatMap(([id, check]): typeof cases => [
        [{ id, ...check, expect: { volts: { min: 20 } } }],
        [{ id: `${id}-low`, ...check, expect: { volts: { min: 22 } } }, /^volts 21 is below 22$/],
      ]),
      [{ kind: 'tcp', host: '127.0.0.1', port: robot.port }],
      [{ kind: 'tcp', host: '127.0.0.1', port: await freePort() }, /refused/],
      [{ kind: 'hardware', expect: { 'cpu.cores': { min: 1 }, 'disk[0].path': { contains: 'C:' } } }],
      [
        { kind: 'hardware', expect: { 'memory.totalBytes': { max: 1 } } },
        /^memory\.totalBytes [\d.]+ [GT]iB is above 1 B$/,
      ],
      [{ kind: 'command', command: ['cmd', '/c', 'exit 3'] }, /^exit code 3/],
    ]
    await belfry.writeChecks(cases.map(([check]) => ({ ...check, timeoutMs: 60_000 })))

    const { code, stdout } = await belfry.cli(['check', '--json'])
    expect(JSON.parse(stdout).checks).toMatchObject(
      cases.map(([, reason]) =>
        reason ? { state: 'failing', reasons: [expect.stringMatching(reason)] } : { state: 'ok', reasons: [] },
      ),
    )
    expect(code).toBe(1)
  },
)
