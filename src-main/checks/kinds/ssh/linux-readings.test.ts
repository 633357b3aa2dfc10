import { expect, it } from 'vitest'
import { createLinuxReader } from './linux-readings'

it('reads an old board, across a reboot', async () => {
  const output = (ticks: number, zones: string) =>
    `cpu  ${ticks} 0 0 ${3 * ticks} 0\ncpu0 1\nMemTotal: 1000 kB\nMemFree: 100 kB\nBuffers: 100 kB\nCached: 550 kB\nuptime 12.5\n${zones}
#disk\nFilesystem 1024-blocks Used Available Capacity Mounted on\nmy disk 100 45 45 50% /\n`
  const read = createLinuxReader({ diskPaths: ['/'], needsTemperature: true })
  const outputs = [
    output(900, ''),
    output(1000, 'zone 100000 PMIC-Die\nzone 41500 CPU-therm'),
    output(1, ''),
    output(9, 'zone 0 acpitz'),
  ]
  const next = () => read(async () => outputs.shift()!, 'en')
  expect((await next()).data).toEqual({
    cpu: { usagePercent: 25, cores: 1 },
    memory: { totalBytes: 1_024_000, usedBytes: 256_000, freeBytes: 768_000, usedPercent: 25 },
    disk: [{ path: '/', totalBytes: 102_400, freeBytes: 46_080, usedPercent: 50 }],
    uptimeSeconds: 12,
    temperatureC: 41.5,
  })
  expect(await next()).toMatchObject({
    data: { cpu: { usagePercent: 25 } },
    unavailable: { temperatureC: expect.any(String) },
  })
  await expect(read(async () => '', 'en')).rejects.toThrow('no Linux /proc')
})
