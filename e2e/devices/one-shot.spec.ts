import { freePort } from '../support/http'
import { expect, test } from '../support/test'

test(
  '`belfry check` reads all three kinds once, and ends',
  { tag: '@linux' },
  async ({ belfry, mosquitto, scratch, sshd }) => {
    await scratch.write('home/.ssh/known_hosts', await sshd.knownHost())
    await scratch.write(
      'home/.ssh/config',
      `Host robot\n HostName ${sshd.host}\n Port ${sshd.port}\n User ${sshd.user}\n`,
    )
    await mosquitto.publish('arm/state', { volts: 21 }, { retain: true })
    const closed = await freePort()
    const ssh = { kind: 'ssh', host: 'robot', password: '${env:ROBOT_PASSWORD}' }
    const mqtt = { kind: 'mqtt', url: mosquitto.url }
    const hardware = { kind: 'hardware', metrics: ['uptime'] }
    const checks = {
      host: { ...ssh, expect: { 'memory.usedPercent': { max: 100 } } },
      ros: { ...ssh, command: 'printf "percentage: 0.1\\n---\\n"', yaml: true, expect: { percentage: { min: 0.2 } } },
      retained: { ...mqtt, topic: 'arm/state', expect: { volts: { min: 22 } } },
      live: { ...mqtt, topic: 'arm/beat', maxAgeSeconds: 60 },
      present: { ...hardware, expect: { running: { includes: 'mosquitto' }, listening: { includes: [sshd.port] } } },
      absent: { ...hardware, expect: { running: { includes: 'no-such.py' }, listening: { includes: closed } } },
    }
    await belfry.writeChecks(Object.entries(checks).map(([id, check]) => ({ id, timeoutMs: 60_000, ...check })))

    const running = belfry.cli(['check', '--json'], { env: { ROBOT_PASSWORD: sshd.password } })
    await expect.poll(mosquitto.log).toContain('arm/beat')
    await mosquitto.publish('arm/beat', 'tick')
    const { code, stdout } = await running

    const results = Object.fromEntries(JSON.parse(stdout).checks.map((check: any) => [check.id, check]))
    expect(results).toMatchObject({
      host: { state: 'ok', data: { disk: [{ path: '/' }] } },
      ros: { state: 'failing', reasons: ['percentage 0.1 is below 0.2'] },
      retained: { state: 'failing', reasons: ['volts 21 is below 22'] },
      live: { state: 'ok', data: { payload: 'tick' } },
      present: { state: 'ok' },
      absent: {
        state: 'failing',
        reasons: [expect.stringContaining('no-such.py'), expect.stringContaining(`${closed}`)],
      },
    })
    expect(code).toBe(1)
    expect(stdout).not.toContain(sshd.password)
    expect(stdout, 'the list of every process stays private').not.toContain('mosquitto')
  },
)
