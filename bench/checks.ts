import { bytesRows } from './checks/bytes'
import { measureBelfry, measureBlackbox } from './checks/http'
import { sshRows } from './checks/ssh'
import { runParts } from './support/parts'
import type { Result } from './support/table'

const time = { warmUpMs: 15_000, measureMs: 20_000 }

let measured: ReturnType<typeof measureBelfry> | undefined
const measureUsual = () => (measured ??= measureBelfry({ checks: 1000, ...time }))

async function latenessRows(): Promise<Result[]> {
  const { p99LatenessMs } = await measureBelfry({ checks: 1000, hanging: true, ...time })
  const name = 'p99 start lateness, 1,000 HTTP checks every 5 s, a tenth hanging'
  return [{ name, unit: 'ms', value: p99LatenessMs, target: { atMost: 100 } }]
}

async function cpuRows(): Promise<Result[]> {
  const usual = await measureUsual()
  const blackbox = await measureBlackbox({ checks: 1000, ...time })
  return [
    {
      name: 'CPU per HTTP check, whole app',
      unit: 'µs',
      value: usual.cpuPerCheckUs,
      baseline: { name: 'blackbox_exporter', value: blackbox.cpuPerCheckUs },
      target: { atMost: 0.4, of: 'ratio' },
    },
  ]
}

async function scaleRows(): Promise<Result[]> {
  const usual = await measureUsual()
  // Long enough for the history to have summed up its results, and for the heap to have been collected several times.
  const tenfold = await measureBelfry({ checks: 10_000, warmUpMs: 25_000, measureMs: 40_000 })
  return [
    {
      name: 'CPU per HTTP check, 10,000 checks',
      unit: 'µs',
      value: tenfold.cpuPerCheckUs,
      baseline: { name: '1,000 checks', value: usual.cpuPerCheckUs },
      target: { atMost: 1, of: 'ratio' },
    },
    {
      name: 'Memory, 10,000 checks',
      unit: 'MB',
      value: tenfold.pssMb,
      baseline: { name: '1,000 checks', value: usual.pssMb },
      target: { atMost: 220 },
    },
    {
      name: 'Due runs that were made, 10,000 checks',
      unit: '%',
      value: 100 * tenfold.shareRun,
      target: { atLeast: 99 },
    },
  ]
}

await runParts({ lateness: latenessRows, cpu: cpuRows, ssh: sshRows, scale: scaleRows, bytes: bytesRows })
