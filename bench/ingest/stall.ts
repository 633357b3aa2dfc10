import type { Result } from '../support/table'

export const stallRows = (name: string, { ms, cpuMs }: { ms: number; cpuMs: number }): Result[] => [
  { name, value: ms, unit: 'ms', target: { atMost: 50 } },
  { name: 'The same in CPU time of that thread', value: cpuMs, unit: 'ms' },
]
