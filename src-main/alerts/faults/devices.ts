import type { Fault } from '../fault'
import type { Moment } from '../moment'

/** Devices that may be moving. Each stage is a fault of its own, so that giving up is news. */
export const deviceFaults = ({ world }: Moment): Fault[] =>
  (world.deviceAlarms?.() ?? []).map((alarm) => ({
    key: `device:${alarm.stage}:${alarm.device}`,
    topic: `device:${alarm.device}`,
    severity: alarm.critical ? 'critical' : 'warning',
    facts: { kind: 'device', alarm },
  }))
