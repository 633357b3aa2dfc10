import { setTimeout as delay } from 'node:timers/promises'
import { deviceMessages } from '#shared/messages/devices'
import type { Language } from '#shared/messages/define'
import {
  cpuBetween,
  type CpuTimes,
  diskOf,
  type DiskReading,
  memoryOf,
  oneDecimal,
  parseProcStat,
} from '#shared/node/readings-figures'
import type { Reading } from '../../kind'
import { Trouble } from '../../../net/trouble'

const SHORTEST_CPU_SPAN_MS = 250
const CPU_ZONE = /cpu|soc|pkg|coretemp|k10temp|zenpower/i

// Only cat, df and the shell's own commands, in forms that BusyBox has. Other hwmon devices stay unread: that wakes disks.
const SCRIPT = [
  'cat /proc/stat /proc/meminfo && read up idle </proc/uptime && echo "uptime $up" || exit',
  'for d in /sys/class/hwmon/*; do read n <$d/name && case $n in coretemp|k10temp|zenpower|cpu*) read t <$d/temp1_input && echo "zone $t $n";; esac; done 2>/dev/null',
  'for d in /sys/class/thermal/thermal_zone*; do read n <$d/type && read t <$d/temp && echo "zone $t $n"; done 2>/dev/null',
  'for p; do echo "#disk"; df -Pk -- "$p"; done',
].join('; ')

function memoryIn(text: string) {
  const bytes = (name: string) => Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(text)?.[1]) * 1024
  // Kernels before 3.14, which old boards still run, have no MemAvailable.
  const available = text.includes('MemAvailable:')
    ? bytes('MemAvailable')
    : bytes('MemFree') + bytes('Buffers') + bytes('Cached')
  return memoryOf(bytes('MemTotal'), available)
}

/** The hottest processor zone, else the first. Boards have zones, such as a Jetson's PMIC, that are fixed at 100 °C. */
function temperatureIn(text: string): number | undefined {
  const zones = [...text.matchAll(/^zone (-?\d+) (.*)/gm)]
    .map(([, milli, name = '']) => ({ name, celsius: oneDecimal(Number(milli) / 1000) }))
    .filter(({ celsius }) => celsius !== 0 && celsius > -60 && celsius < 200)
  const processor = zones.filter(({ name }) => CPU_ZONE.test(name)).map(({ celsius }) => celsius)
  return processor.length > 0 ? Math.max(...processor) : zones[0]?.celsius
}

function diskIn(text: string, path: string): DiskReading | undefined {
  const [total = 0, used = 0, available = 0] = (/\s(\d+) +(\d+) +(\d+) +\d+%/.exec(text) ?? []).slice(1).map(Number)
  return total > 0 ? diskOf(path, { total: total * 1024, used: used * 1024, available: available * 1024 }) : undefined
}

export interface ReadingsRequest {
  diskPaths: readonly string[]
  /** Many hosts have no sensor, which matters only when a rule asks for it. */
  needsTemperature: boolean
}

/** Reads a Linux host with the data paths of a hardware check. `run` gives the output of a command there. */
export function createLinuxReader({ diskPaths, needsTemperature }: ReadingsRequest) {
  const command = ['sh', '-c', SCRIPT, 'sh', ...diskPaths]
  let last: CpuTimes | undefined

  return async (run: (command: string[]) => Promise<string>, language: Language): Promise<Reading> => {
    const say = deviceMessages[language]
    async function sample() {
      const [text = '', ...disks] = (await run(command)).split(/^#disk$/m)
      if (!/^uptime \d/m.test(text)) throw new Trouble('notLinux', (say) => say.notLinux)
      return { text, disks, times: parseProcStat(text) }
    }
    let now = await sample()
    // The first run, one just after another, and one after a reboot have too few ticks to go by.
    if (!last || now.times.busy + now.times.idle - last.busy - last.idle < 20 * now.times.cores) {
      last = now.times
      await delay(SHORTEST_CPU_SPAN_MS)
      now = await sample()
    }
    const cpu = cpuBetween(last, now.times)
    last = now.times

    const disk = diskPaths.map((path, index) => diskIn(now.disks[index] ?? '', path) ?? { path })
    const temperatureC = temperatureIn(now.text)
    const uptimeSeconds = Number(/^uptime (\d+)/m.exec(now.text)?.[1])
    return {
      data: {
        cpu,
        memory: memoryIn(now.text),
        disk,
        uptimeSeconds,
        ...(temperatureC !== undefined && { temperatureC }),
      },
      faults: disk.flatMap((found, index) =>
        'totalBytes' in found ? [] : { id: `disk[${index}]`, reason: say.noDiskSize(found.path) },
      ),
      ...(needsTemperature && { sensors: ['temperatureC'] }),
      ...(temperatureC === undefined && needsTemperature && { unavailable: { temperatureC: say.noTemperature } }),
    }
  }
}
