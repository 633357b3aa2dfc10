import * as z from 'zod/mini'

/** Where a row is from. Ids are unique only within one computer, so a call about a row names its `computer`. */
export interface Whereabouts {
  /** An id in `computers`, or null for this one. Absent from a list that was not asked for `all`. */
  computer?: string | null
  /** Its computer is not answering: this is what it last said, and nothing can be done with it. */
  lost?: boolean
}

/** With `all`, a method takes in every computer: this one first, then the others in their order. */
export const everywhere = { all: z.optional(z.boolean()) }
