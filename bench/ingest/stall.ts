import type { Result } from '../support/table'

export const stallRows = (
  name: string,
  { ms, unqueuedMs, cpuMs }: Record<'ms' | 'unqueuedMs' | 'cpuMs', number>,
): Result[] => [
  { name, value: ms, unit: 'ms', target: { atMost: 50 } },
  { name: 'The same without that thread’s waits for a core', value: unqueuedMs, unit: 'ms' },
  { name: 'The same in CPU time of that thread', value: cpuMs, unit: 'ms' },
]
