import * as z from 'zod/mini'
import { described, trimmed } from '../connections'
import { checkSchema } from '../fields'

export const DEFAULT_METRICS = ['cpu', 'memory', 'disk', 'uptime'] as const
const METRICS = [...DEFAULT_METRICS, 'battery', 'gpu', 'processes', 'ports', 'temperature', 'network'] as const
export type Metric = (typeof METRICS)[number]

export const diskPaths = described(
  'A path on each disk to measure. By default the system disk.',
  z.optional(z.array(trimmed()).check(z.maxLength(32))),
)

export const hardwareSchema = checkSchema('hardware', {
  metrics: described('By default cpu, memory, disk and uptime.', z.optional(z.array(z.enum(METRICS)))),
  diskPaths,
  networkInterface: described(
    'The one interface whose traffic is measured. By default all physical ones on Linux, and the default one elsewhere.',
    z.optional(trimmed()),
  ),
})
