import * as z from 'zod/mini'
import { pluginEventSchema } from '#shared/wire/events'
import type { EventBatch } from '#shared/wire/events'
import { MAX_FRAME_DEPTH } from '#shared/wire/link-limits'
import { dropped } from '../../model/spool'

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d]
/** Turns `[` and `]` into `{` and `}`. */
const BRACKET_TO_BRACE = 0x20

function isTooDeep(json: string): boolean {
  let depth = 0
  let inString = false
  for (let index = 0; index < json.length; index++) {
    const code = json.charCodeAt(index)
    if (code === QUOTE) inString = !inString
    else if (inString) index += code === BACKSLASH ? 1 : 0
    else if ((code | BRACKET_TO_BRACE) === CLOSE) depth--
    else if ((code | BRACKET_TO_BRACE) === OPEN && ++depth > MAX_FRAME_DEPTH) return true
  }
  return false
}

/** A frame or a spool's line, or undefined when it is not what the schema describes. */
export function parseFrame<Schema extends z.ZodMiniType>(schema: Schema, json: string): z.output<Schema> | undefined {
  try {
    return isTooDeep(json) ? undefined : z.parse(schema, JSON.parse(json))
  } catch {
    return undefined
  }
}

/** Each event is checked by itself, so that a bad one costs only that one. */
export const parseBatch = ({ first, events }: { first: number; events: unknown[] }): EventBatch => ({
  first,
  events: events.map((raw) => z.safeParse(pluginEventSchema, raw).data ?? dropped(1, Date.now())),
})
