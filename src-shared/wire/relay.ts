import * as z from 'zod/mini'
import { LANGUAGES } from '../messages/define'
import { SECOND } from '../time'
import { amount, name } from './fields'

// What two Belfrys say through `belfry relay`: one JSON object a line. The near one shows the far one's rows.
// A side ignores a frame or a field that it does not know, so adding one needs no new protocol.

/** The range that this version speaks. */
export const RELAY_PROTOCOL = { oldest: 1, newest: 1 }
/** The far side's first frame follows this. What comes before is the shell's noise. */
export const RELAY_MARK = '--belfry-relay--'

export const BEAT_MS = 5 * SECOND
export const SILENT_AFTER_MS = 10 * SECOND

export const MAX_ROWS = { requests: 200, alerts: 250, devices: 200, sessions: 200, checks: 1000 }
export type ListName = keyof typeof MAX_ROWS
export const LISTS = Object.keys(MAX_ROWS) as ListName[]
/** Of one list's rows together, as JSON. */
export const MAX_LIST_CHARS = 2 * 2 ** 20
export const MAX_FRAME_BYTES = 16 * 2 ** 20
/** A row's id. That of a workspace's check has its folder in it. */
export const rowKey = z.string().check(z.maxLength(5000))

/** Far below the largest that `Date` takes. */
export const time = z.number().check(z.gte(0), z.lte(1e14))

const list = z.enum(LISTS)
const listChange = z.object({
  /** Of all the rows, in their order. */
  keys: z.array(rowKey).check(z.maxLength(MAX_ROWS.checks)),
  /** The rows that are new or different. */
  rows: z.array(z.tuple([rowKey, z.unknown()])).check(z.maxLength(MAX_ROWS.checks)),
  /** How many did not fit. */
  omitted: amount,
})

export const farFrameSchemas = {
  /** From the relay itself, in place of the hub's hello. */
  refused: z.object({
    why: z.catch(z.enum(['notRunning', 'frozen', 'noRight', 'restart']), 'notRunning'),
    home: z.string(),
  }),
  /** `hub` is new at each start. */
  hello: z.object({ oldest: amount, newest: amount, version: name, hostname: name, hub: name, now: time }),
  beat: z.object({ now: time }),
  /** The first has every list and the summary. */
  view: z.object({ lists: z.record(name, listChange), summary: z.optional(z.unknown()) }),
  /** Sent once for each topic after a call, so that it costs nothing while no page shows that computer. */
  changed: z.object({ topics: z.array(name).check(z.maxLength(100)) }),
  reply: z.object({ id: amount, result: z.optional(z.unknown()), error: z.optional(z.string()) }),
}

const rank = z.catch(amount, 0)
/** How well a computer's channels reach a person, for each severity: see alerts/pipeline/hand-over.ts. */
const reach = z.object({ info: rank, warning: rank, critical: rank })
const notice = z.object({ alert: name, edition: amount, event: z.enum(['raised', 'reminder', 'resolved']) })

export const nearFrameSchemas = {
  /** The first frame, and again when any of it changes. */
  viewer: z.object({ hub: name, language: z.catch(z.enum(LANGUAGES), 'en'), reach }),
  /** Someone is reading these lists, so send their next change, however small. With `id`, reply once they are sent. */
  look: z.object({ lists: z.array(list).check(z.maxLength(LISTS.length)), id: z.optional(amount) }),
  /** `at` is on the far side's clock. */
  call: z.object({
    id: amount,
    method: name,
    params: z.optional(z.unknown()),
    language: z.enum(LANGUAGES),
    at: z.number(),
  }),
  cancel: z.object({ id: amount }),
  /** These have gone to a channel of the near side. */
  told: z.object({ notices: z.array(notice).check(z.maxLength(MAX_ROWS.alerts)), channel: name }),
}

export type FrameOf<Schemas extends Record<string, z.ZodMiniType>> = {
  [Type in keyof Schemas]: { type: Type } & z.output<Schemas[Type]>
}[keyof Schemas]

export type FarFrame = FrameOf<typeof farFrameSchemas>
export type NearFrame = FrameOf<typeof nearFrameSchemas>
export type Hello = Extract<FarFrame, { type: 'hello' }>
export type ListChange = z.output<typeof listChange>
export type Reach = z.output<typeof reach>
export type ToldNotice = z.output<typeof notice>
