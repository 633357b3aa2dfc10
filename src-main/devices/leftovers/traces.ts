/** What a device's calls may have left running. Pure, like the machine that calls it. */
import { HOUR } from '#shared/time'
import type { EventOf } from '#shared/wire/events'
import type { Device, Trace, Use } from '../device'

const MAX_TRACES = 200
/** How long after a call Belfry owns up to what it could not see of it. */
const UNSEEN_FOR_MS = 12 * HOUR

type Call = Pick<EventOf<'drive'>, 'drive' | 'shell' | 'unseen' | 'stray'> & Pick<Use, 'instance' | 'line' | 'unproven'>

const isSameCall = (one: Trace, other: Pick<Trace, 'instance' | 'drive'>): boolean =>
  one.instance === other.instance && one.drive === other.drive

/** Those of calls that have ended, which nobody else will cancel. */
export const leftOf = ({ traces = [], uses }: Device): Trace[] =>
  traces.filter((trace) => !uses.some((use) => use.instance === trace.instance && use.running.includes(trace.drive)))

const isRecent = (at: number | undefined, now: number) => at !== undefined && now - at < UNSEEN_FOR_MS

export const isUnseen = ({ unseenAt }: Device, now: number): boolean => isRecent(unseenAt, now)
export const hasStray = ({ strayAt }: Device, now: number): boolean => isRecent(strayAt, now)
export const isDoubted = ({ doubtedAt }: Device, now: number): boolean => isRecent(doubtedAt, now)

export function noteTrace(device: Device, call: Call, now: number): Device {
  const { instance, drive, line, unproven } = call
  // An impostor must not choose what is ended, nor push out a real call.
  if (unproven) return { ...device, unseenAt: now }
  const others = device.traces?.filter((trace) => !isSameCall(trace, call)) ?? []
  const { shell, unseen, stray } = call
  const traces = shell || unseen ? [...others, { instance, drive, session: line[0], shell, unseen, stray }] : others
  if (traces.length + (device.traces?.length ?? 0) === 0) return device
  return { ...device, traces: traces.slice(-MAX_TRACES), unseenAt: traces.length > MAX_TRACES ? now : device.unseenAt }
}

/** A shell that had not been reported as ended was running for as long as its DSH was. */
export function noteOrphans(device: Device, instance: string, at: number): Device {
  const left = leftOf(device)
  const isOrphan = (trace: Trace) => trace.instance === instance && !left.includes(trace)
  if (!device.traces?.some(isOrphan)) return device
  const traces = device.traces.map((trace) => {
    const { shell } = trace
    return shell && !shell.hasEnded && isOrphan(trace)
      ? { ...trace, shell: { ...shell, until: Math.max(at, shell.until) } }
      : trace
  })
  return { ...device, traces }
}

/** Of a call that has ended out of sight, only that fact is kept, and its shell if it had one. */
export function settleTraces(device: Device, now: number): Device {
  const blind = leftOf(device).filter(({ unseen }) => unseen)
  if (blind.length === 0) return device
  const traces = device.traces?.flatMap((trace) =>
    blind.includes(trace) ? (trace.shell ? { ...trace, unseen: undefined, stray: undefined } : []) : trace,
  )
  return { ...device, traces, unseenAt: now, strayAt: blind.some(({ stray }) => stray) ? now : device.strayAt }
}

export const withoutTraces = (device: Device, calls: Trace[]): Device => ({
  ...device,
  traces: device.traces?.filter((trace) => !calls.some((call) => isSameCall(trace, call))),
})
