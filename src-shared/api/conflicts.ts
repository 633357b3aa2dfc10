import * as z from 'zod/mini'
import { SIDES } from '../input/edit/merge'
import type { Conflict } from '../input/edit/merge'

/** A form sends what it opened with, so that only its own changes are made. `winner` settles the conflicts. */
export const winner = z.optional(z.enum(SIDES))

/** With any conflicts, nothing was saved. */
export interface MayConflict {
  conflicts?: Conflict[]
}
