import type { CheckStatus } from '#shared/checks/status'
import { valueAt } from '#shared/input/json-path'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { SECOND } from '#shared/time'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { Meter, Stat } from '../ui/stat'

const FULL = 0.9

function numberAt(data: unknown, ...path: string[]): number | null {
  const value = valueAt(data, path)
  return typeof value === 'number' ? value : null
}

/** The hardware checks that have a current reading. An old one must not pass for the present. */
export const hardwareReadings = (checks: CheckStatus[]) =>
  checks
    .filter(({ kind, state }) => kind === 'hardware' && (state === 'ok' || state === 'failing'))
    .map(({ data }) => data)

/** CPU, memory, the fullest disk and uptime, as four `Stat`s. */
export function ComputerStats({ readings }: { readings: CheckStatus['data'][] }) {
  const m = useMessages(activityMessages).computer
  const format = useFormat()
  const first = (...path: string[]) => readings.map((data) => numberAt(data, ...path)).find((value) => value !== null)
  const disks = readings
    .flatMap(({ disk }) => (Array.isArray(disk) ? (disk as unknown[]) : []))
    .flatMap((disk) => numberAt(disk, 'usedPercent') ?? [])
  const uptime = first('uptimeSeconds')

  function usage(label: string, percent: number | undefined, canFill: boolean) {
    const share = percent === undefined ? null : Math.round(percent) / 100
    const tone = canFill && share !== null && share >= FULL ? 'warning' : undefined
    return <Stat label={label} value={format.percent(share)} tone={tone} detail={<Meter value={share} tone={tone} />} />
  }

  return (
    <>
      {usage(m.cpu, first('cpu', 'usagePercent'), false)}
      {usage(m.memory, first('memory', 'usedPercent'), true)}
      {usage(m.disk, disks.length ? Math.max(...disks) : undefined, true)}
      <Stat label={m.uptime} value={format.span(uptime && uptime * SECOND)} />
    </>
  )
}
