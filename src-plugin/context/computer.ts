import { createCpuMeter, readDisk, readMemory, readUptimeSeconds } from '#shared/node/readings'
import { caughtInFileWork } from '../contain'
import { describeData } from './check-data'
import { aged } from './wording'
import type { Wording } from './wording'

export type ComputerReadings = Record<string, unknown>

/** What the app's default check would read. One that fails is left out. The CPU takes 250 ms, too long for a step. */
export async function readComputer(withCpu: boolean): Promise<ComputerReadings> {
  const [cpu, memory, disk] = await Promise.all(
    [withCpu ? createCpuMeter()() : undefined, readMemory(), readDisk()].map((reading) =>
      reading?.catch(caughtInFileWork('reading the computer')),
    ),
  )
  const readings = { cpu, memory, disk: disk && [disk], uptimeSeconds: readUptimeSeconds() }
  return Object.fromEntries(Object.entries(readings).filter(([, value]) => value !== undefined))
}

export const computerLine = (wording: Wording, readings: ComputerReadings): string =>
  aged(wording, wording.t.computer(wording.t.list(describeData(wording.t, readings, { fields: 0, chars: 0 }))), 0)
