import * as z from 'zod/mini'
import { isRecord } from '#shared/records'
import type { FrameOf } from '#shared/wire/relay'

const NEWLINE = 10
const MAX_DEPTH = 64

/** The other side has broken the protocol, or one of its limits. */
export class Garbled extends Error {}

const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** In ASCII alone, which no shell's code page can change on the way. */
export const encodeFrame = (frame: object): string => `${JSON.stringify(frame).replace(/[\u007f-\uffff]/g, escaped)}\n`

/** Returns what takes bytes, in any chunks, and gives the lines that they complete. */
export function splitLines(maxBytes: number): (chunk: Buffer) => Generator<Buffer> {
  let parts: Buffer[] = []
  let size = 0
  return function* (chunk) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start)
      const part = chunk.subarray(start, end < 0 ? undefined : end)
      size += part.length
      if (size > maxBytes) throw new Garbled(`A line is longer than ${maxBytes} bytes`)
      parts.push(part)
      if (end < 0) return
      const line = parts.length === 1 ? part : Buffer.concat(parts)
      ;[parts, size, start] = [[], 0, end + 1]
      yield line
    }
  }
}

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth < MAX_DEPTH && Object.values(value).every((item) => isShallow(item, depth + 1))
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    throw new Garbled('A line is not JSON')
  }
}

/** Undefined for a frame of a later version, and for a line that is none, such as a warning of the shell. */
export function decodeFrame<Schemas extends Record<string, z.ZodMiniType>>(
  line: string,
  schemas: Schemas,
): FrameOf<Schemas> | undefined {
  if (!line.startsWith('{')) return undefined
  const value = parseJson(line)
  const type = isRecord(value) ? value.type : undefined
  if (typeof type !== 'string' || !Object.hasOwn(schemas, type)) return undefined
  const parsed = isShallow(value) ? z.safeParse(schemas[type]!, value) : undefined
  if (!parsed?.success) throw new Garbled(`A frame of type ${type} is malformed`)
  return { ...(parsed.data as object), type } as FrameOf<Schemas>
}
