import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { runCheck } from '../../testing/run'
import { createDriver } from './index'
import { namesOf } from './processes'
import { createProbes } from '../testing/probes'

const sensors = vi.hoisted(() => ({
  battery: vi.fn(),
  cpuTemperature: vi.fn(),
  gpu: vi.fn(async () => [] as object[]),
}))
vi.mock('systeminformation/battery', () => sensors)
vi.mock('systeminformation/cpu-temperature', () => sensors)
vi.mock('systeminformation/gpu', () => sensors)

/** macOS is where the battery comes from the library. */
function pretendToBeMac() {
  const real = Object.getOwnPropertyDescriptor(process, 'platform')!
  Object.defineProperty(process, 'platform', { value: 'darwin' })
  onTestFinished(() => void Object.defineProperty(process, 'platform', real))
}

function setUp() {
  const dir = mkdtempSync(join(tmpdir(), 'belfry-hardware-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const probes = createProbes(createDriver, dir, { PATH: dir })
  return { dir, open: (more: object) => probes.open({ kind: 'hardware', ...more }) }
}

const number = expect.any(Number)

it('reads the four basic metrics when the lists are empty', async () => {
  const { data, faults, unavailable } = await setUp().open({ metrics: [], diskPaths: [] }).read()
  expect(data).toEqual({
    cpu: { usagePercent: number, cores: number },
    memory: { totalBytes: number, usedBytes: number, freeBytes: number, usedPercent: number },
    disk: [{ path: expect.any(String), totalBytes: number, freeBytes: number, usedPercent: number }],
    uptimeSeconds: number,
  })
  expect([faults, unavailable]).toEqual([[], {}])
})

it('fails for a disk that is gone, and keeps the others in their places', async () => {
  const { data, faults } = await setUp()
    .open({ metrics: ['disk'], diskPaths: ['gone', '.'] })
    .read()
  expect(data.disk).toMatchObject([{ path: 'gone' }, { path: '.', usedPercent: number }])
  expect(faults).toEqual([{ id: 'disk[0]', reason: 'gone does not exist' }])
})

it('lets a rule count the errors, as files for the earlier plugin do', async () => {
  const rules = { kind: 'hardware', metrics: ['disk'], expect: { 'errors.length': { max: 0 } } }
  expect((await runCheck(rules)).state).toBe('ok')
  expect((await runCheck({ ...rules, diskPaths: ['no such disk'] })).reasons).toContain('errors.length 1 is above 0')
})

it('says why a sensor is absent, and still gives the rest', async () => {
  pretendToBeMac()
  sensors.battery.mockResolvedValue([])
  const check = setUp().open({ metrics: ['battery', 'temperature', 'gpu', 'uptime'] })
  for (const main of [null, 0, Number.NaN, -273.2]) {
    sensors.cpuTemperature.mockResolvedValue({ main })
    const { data, unavailable } = await check.read()
    expect(data).toEqual({ uptimeSeconds: number })
    expect(unavailable).toEqual({
      battery: 'no battery was found',
      temperatureC: expect.stringContaining('sensor'),
      gpu: expect.stringContaining('nvidia-smi was not found'),
    })
  }
  expect((await check.read(20_000, 'zh-CN')).unavailable?.battery).toBe('未发现电池')

  sensors.battery.mockResolvedValue([{ percent: 100, isCharging: false, acConnected: true }])
  sensors.cpuTemperature.mockResolvedValue({ main: 48.26 })
  expect((await check.read()).data).toMatchObject({
    battery: { percent: 100, charging: true, status: 2 },
    temperatureC: 48.3,
  })
})

it('never has two reads of a slow sensor in flight, across checks', async () => {
  pretendToBeMac()
  let answer = (_batteries: object[]) => {}
  sensors.battery.mockClear().mockReturnValue(new Promise((resolve) => (answer = resolve)))
  const { open } = setUp()
  const checks = [open({ metrics: ['battery', 'uptime'] }), open({ metrics: ['battery', 'uptime'] })]
  for (const check of [...checks, ...checks]) {
    expect(await check.read(120)).toMatchObject({
      data: { uptimeSeconds: number },
      unavailable: { battery: 'it has not answered in time' },
    })
  }
  const waiting = checks[0]!.read()
  answer([{ percent: 12 }])
  expect((await waiting).data.battery).toEqual({ percent: 12, charging: false, status: 1 })
  expect(sensors.battery).toHaveBeenCalledTimes(1)
})

it('knows a process by its program and its script, but not by other arguments', () => {
  const names = (name: string, ...argv: string[]) => namesOf([{ name, argv, cpuSeconds: 0, memoryBytes: 0 }])
  expect(names('robot_state_pub', '/opt/robot_state_publisher')).toContain('robot_state_publisher')
  expect(names('python3', '/usr/bin/python3', '-u', 'src/arm.py', 'x')).toEqual(['python3', 'arm.py'])
  expect(names('python.exe', 'C:\\Python\\python.exe', 'D:\\机器人\\arm.py')).toEqual([
    'python.exe',
    'python',
    'arm.py',
  ])
  expect(names('tail', 'tail', 'logs/nginx')).toEqual(['tail'])
  expect(names('bash', 'bash', '-lc', 'ls /etc/nginx')).toEqual(['bash'])
})

describe.runIf(process.platform === 'linux')('on Linux', () => {
  it('reads nvidia-smi', async () => {
    const { dir, open } = setUp()
    const check = open({ metrics: ['gpu'] })
    const script = (body: string) => {
      writeFileSync(join(dir, 'nvidia-smi'), `#!/bin/sh\necho "$@" >${dir}/args\n${body}`, { mode: 0o755 })
      return check.read()
    }
    const two = await script(
      'printf "NVIDIA GeForce RTX 4090, 41, 0, 512, 24564\\r\\nGRID, vGPU, [N/A], [Not Supported], 0, 8192\\r\\n"',
    )
    expect(two.data.gpu).toEqual([
      {
        name: 'NVIDIA GeForce RTX 4090',
        temperatureC: 41,
        utilizationPercent: 0,
        memoryUsedMiB: 512,
        memoryTotalMiB: 24564,
      },
      { name: 'GRID, vGPU', temperatureC: null, utilizationPercent: null, memoryUsedMiB: 0, memoryTotalMiB: 8192 },
    ])
    expect(readFileSync(join(dir, 'args'), 'utf8')).toContain('--format=csv,noheader,nounits')
    const allMissing = 'echo "Orin (nvgpu), [N/A], [N/A], [N/A], [N/A]"'
    expect((await script(allMissing)).unavailable).toEqual({ gpu: 'nvidia-smi reports every value as N/A' })
    sensors.gpu.mockResolvedValueOnce([{ model: 'Orin', utilizationGpu: 7 }])
    expect((await script(allMissing)).data.gpu).toMatchObject([
      { name: 'Orin', utilizationPercent: 7, temperatureC: null },
    ])
    expect((await script('echo "No devices were found"; exit 6')).unavailable?.gpu).toContain('No devices were found')
  })

  it('finds any process and any listening port, and measures traffic', async () => {
    const { dir, open } = setUp()
    writeFileSync(join(dir, 'quiet_robot_driver.sh'), 'echo up; read line')
    const child = spawn('sh', [join(dir, 'quiet_robot_driver.sh')])
    const server = createServer((socket) => socket.end(Buffer.alloc(2 ** 20))).listen(0, '127.0.0.1')
    await Promise.all([once(child.stdout, 'data'), once(server, 'listening')])
    const { port } = server.address() as AddressInfo
    const check = open({
      metrics: ['processes', 'ports', 'network'],
      networkInterface: 'lo',
      expect: { running: { includes: 'x' }, listening: { includes: 1 } },
    })
    const before = await check.read()
    expect(before.unshown).toEqual({
      errors: [],
      running: expect.arrayContaining(['quiet_robot_driver.sh']),
      listening: expect.arrayContaining([port]),
    })
    expect(before.data.processes[0]).toEqual({ Name: expect.any(String), CPU: number, WorkingSet64: number })
    expect(before.data.processes.length).toBeLessThanOrEqual(5)
    expect(before.data.ports?.[0] ?? before.unavailable?.ports).toSatisfy(
      (found: any) => found.LocalPort > 0 || found.includes('needs ss or netstat'),
    )

    const download = () => once(connect(port, '127.0.0.1').resume(), 'close')
    const traffic = open({ metrics: ['network'], networkInterface: 'lo' })
    const busy = setInterval(download, 100)
    await expect
      .poll(async () => (await traffic.read()).data.network.rxBytesPerSecond, { timeout: 15_000 })
      .toBeGreaterThan(1e5)
    clearInterval(busy)

    child.kill()
    await Promise.all([once(child, 'exit'), once(server.close(), 'close')])
    const { unshown } = await open({ metrics: ['uptime'], expect: { running: {}, listening: {} } }).read()
    expect(unshown?.running).not.toContain('quiet_robot_driver.sh')
    expect(unshown?.listening).not.toContain(port)
    expect((await open({ metrics: ['network'], networkInterface: 'eht0' }).read()).unavailable?.network).toContain(
      'eht0',
    )
  }, 30_000)
})
