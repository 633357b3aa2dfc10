import * as z from 'zod/mini'
import type { Settings } from '../config/settings'
import type { Problem } from '../input/problem'
import { winner } from './conflicts'
import type { MayConflict } from './conflicts'
import { method } from './method'

export interface SettingsView {
  file: string
  /** With defaults filled in. Channels and computers hold secrets, and have methods of their own. */
  settings: Omit<Settings, 'channels' | 'computers'>
  problems: Problem[]
  /** The agents are on other computers, so this one needs no DSH. */
  onlyShowsOthers: boolean
}

const edit = z.object({
  path: z.array(z.union([z.string(), z.int()])).check(z.minLength(1), z.maxLength(8)),
  value: z.optional(z.unknown()),
})

const priceRow = z.optional(z.record(z.string(), z.unknown()))
const priceDraft = z.object({ opened: priceRow, row: priceRow, winner })

export type PriceDraft = z.output<typeof priceDraft>

export const settingsApi = {
  'settings.get': method<SettingsView>()('user', z.object({})),
  /** An edit with no `value` restores the default. Nothing is saved if an edit would be a mistake. */
  'settings.edit': method()('user', z.object({ edits: z.array(edit).check(z.maxLength(100)) })),
  /** Changes the user's row `opened` into `row`. With only one of them, it removes or adds a row. */
  'settings.editPrice': method<MayConflict>()('user', priceDraft),
}
