import type { ContextMessages } from '#shared/messages/context-model'
import { isRecord } from '#shared/records'
import { holdsSecret } from '#shared/redact/names'
import { named, quoted } from '../quote'
import { spanOf } from './wording'

interface DataLimits {
  fields: number
  chars: number
}

export const SHORT_DATA: DataLimits = { fields: 8, chars: 80 }

const MAX_DEPTH = 4
const MAX_ITEMS = 5
const MAX_DISKS = 4

const sizeOf = (bytes: number) =>
  bytes >= 2 ** 30 ? `${(bytes / 2 ** 30).toFixed(1)} GiB` : `${Math.round(bytes / 2 ** 20)} MiB`

const isSpace = (value: unknown): value is { usedPercent: number; freeBytes: number; path?: unknown } =>
  isRecord(value) && typeof value.usedPercent === 'number' && typeof value.freeBytes === 'number'

/** A computer's basic readings in a quarter of the tokens that their fields would take. */
function basicReading(t: ContextMessages, key: string, value: unknown): string | undefined {
  if (key === 'cpu' && isRecord(value) && typeof value.usagePercent === 'number') return t.cpu(value.usagePercent)
  if (key === 'memory' && isSpace(value)) return t.memory(value.usedPercent, sizeOf(value.freeBytes))
  if (key === 'uptimeSeconds' && typeof value === 'number') return t.uptime(spanOf(value * 1000))
  if (key !== 'disk' || !Array.isArray(value) || value.length > MAX_DISKS || !value.every(isSpace)) return undefined
  return t.list(value.map((disk) => t.disk(named(String(disk.path)), disk.usedPercent, sizeOf(disk.freeBytes))))
}

/** Breadth first, so that one long list does not crowd out the fields after it. */
function* fieldsOf(entries: [string, unknown][], chars: number): Generator<string> {
  const queue = entries.map(([key, value]) => ({ key, path: key, value, depth: 1 }))
  for (const { key, path, value, depth } of queue) {
    const field = (text: string) => `${named(path)}=${text}`
    if (holdsSecret(key, value)) yield field('***')
    else if (typeof value === 'string') yield field(quoted(value, chars))
    else if (typeof value !== 'object' || value === null) yield field(String(value))
    else {
      const isList = Array.isArray(value)
      const children = isList ? Object.entries(value.slice(0, MAX_ITEMS)) : Object.entries(value)
      if (isList && (value.length === 0 || value.length > MAX_ITEMS)) yield `${named(path)}.length=${value.length}`
      if (depth >= MAX_DEPTH) yield field('…')
      else
        for (const [name, child] of children)
          queue.push({
            key: name,
            path: isList ? `${path}[${name}]` : `${path}.${name}`,
            value: child,
            depth: depth + 1,
          })
    }
  }
}

/** A check's data as a few `name=value` pairs. `…` stands for the rest. */
export function describeData(t: ContextMessages, data: Record<string, unknown>, limits: DataLimits): string[] {
  const basics: string[] = []
  const others = Object.entries(data).filter(([key, value]) => {
    const basic = basicReading(t, key, value)
    if (basic) basics.push(basic)
    return !basic && !key.startsWith('_')
  })
  const fields: string[] = []
  for (const field of fieldsOf(others, limits.chars)) {
    if (fields.length === limits.fields) return [...basics, `${fields.join(' ')} …`]
    fields.push(field)
  }
  return fields.length > 0 ? [...basics, fields.join(' ')] : basics
}
