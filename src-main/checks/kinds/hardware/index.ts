import { splitPath } from '#shared/checks/data-path'
import { DEFAULT_METRICS, type Metric } from '#shared/checks/kinds/hardware'
import { codeOf, messageOf } from '#shared/errors'
import type { Language } from '#shared/messages/define'
import { deviceMessages } from '#shared/messages/devices'
import { createCpuMeter, readDisk, readMemory, readUptimeSeconds, systemDisk } from '#shared/node/readings'
import type { CreateDriver, Fault, Reading } from '../../kind'
import { orTimeout, Trouble } from '../../../net/trouble'
import { readInTime } from '../in-time'
import { readBattery } from './battery'
import { readGpus } from './gpu'
import { countTraffic, createNetworkMeter } from './network'
import { readListening, readPorts } from './ports'
import { busiest, listProcesses, namesOf } from './processes'
import { readTemperature } from './temperature'

/** Whole lists for `includes` and `excludes`, read only when a rule names them. */
const LISTS = ['running', 'listening'] as const
const DATA_KEYS: Partial<Record<Metric, string>> = { uptime: 'uptimeSeconds', temperature: 'temperatureC' }

type Sensor = Exclude<Metric, 'disk'> | (typeof LISTS)[number]

/** Whoever asks while a read is under way gets that read, however long it takes. */
function createSingleFlight() {
  const flying = new Map<string, Promise<unknown>>()
  return <T>(name: string, read: () => Promise<T>): Promise<T> => {
    if (!flying.has(name))
      flying.set(
        name,
        read().finally(() => flying.delete(name)),
      )
    return flying.get(name) as Promise<T>
  }
}

const describe = (error: unknown, language: Language) =>
  error instanceof Trouble ? error.describe(language) : messageOf(error)

export const createDriver: CreateDriver<'hardware'> = ({ userEnvironment }) => {
  const once = createSingleFlight()
  return {
    open({ metrics: chosen, diskPaths, networkInterface, expect = {} }, place) {
      const metrics = [...new Set(chosen?.length ? chosen : DEFAULT_METRICS)]
      const lists = LISTS.filter((name) => Object.keys(expect).some((path) => splitPath(path)[0] === name))
      const disks = diskPaths?.length ? diskPaths : [systemDisk()]
      const sensors: Record<Sensor, () => Promise<unknown>> = {
        cpu: createCpuMeter(),
        memory: () => once('memory', readMemory),
        uptime: async () => readUptimeSeconds(),
        battery: () => once('battery', readBattery),
        temperature: () => once('temperature', readTemperature),
        gpu: () => once('gpu', async () => readGpus(await userEnvironment())),
        processes: () => once('processes', listProcesses).then(busiest),
        running: () => once('processes', listProcesses).then(namesOf),
        ports: () => once('ports', readPorts),
        listening: () => once('listening', readListening),
        network: createNetworkMeter(() => once(`network ${networkInterface}`, () => countTraffic(networkInterface))),
      }

      async function readAll(signal: AbortSignal, language: Language): Promise<Reading> {
        const unavailable: Record<string, string> = {}
        const faults: Fault[] = []
        const inTime = <T>(work: Promise<T>) => orTimeout(work, signal, (say) => say.sensorSlow)

        /** A disk that is named and gone is a fault. It keeps its place, so that `disk[1]` stays the same disk. */
        async function readOneDisk(path: string, index: number) {
          // "D:" alone means the current folder on that drive.
          const full = place.resolvePath(/^[a-z]:$/i.test(path) ? `${path}/` : path)
          try {
            return { ...(await inTime(once(`disk ${full}`, () => readDisk(full)))), path }
          } catch (error) {
            const missing = codeOf(error) === 'ENOENT' && deviceMessages[language].noSuchPath(path)
            faults.push({ id: `disk[${index}]`, reason: missing || `${path}: ${describe(error, language)}` })
            return { path }
          }
        }

        async function read(name: Sensor | 'disk'): Promise<[string, unknown][]> {
          const key = DATA_KEYS[name as Metric] ?? name
          try {
            return [[key, await (name === 'disk' ? Promise.all(disks.map(readOneDisk)) : inTime(sensors[name]()))]]
          } catch (error) {
            unavailable[key] = describe(error, language)
            return []
          }
        }

        const readEach = async (names: (Sensor | 'disk')[]) =>
          Object.fromEntries((await Promise.all(names.map(read))).flat())
        const [data, unshown] = await Promise.all([readEach(metrics), readEach(lists)])
        const errors = [...faults.map((fault) => fault.reason), ...Object.values(unavailable)]
        const asked = [...metrics, ...lists].map((name) => DATA_KEYS[name as Metric] ?? name)
        return { data, unshown: { ...unshown, errors }, faults, unavailable, sensors: asked }
      }

      return { read: (run) => readInTime(run, (signal) => readAll(signal, run.language)) }
    },
  }
}
