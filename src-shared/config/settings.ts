import * as z from 'zod/mini'
import { LANGUAGES } from '../messages/define'
import { alertsSchema } from './alerts'
import { boardSchema } from './board'
import { channelSchema } from './channels'
import { computersSchema } from './computers'
import { flag, integerBetween, section } from './fields'
import { historySchema } from './history'
import { pluginSchema } from './plugin'
import { pricesSchema } from './prices'

const DEFAULT_PORT = 23537
export const MAX_CHANNELS = 50

/** All of `config.json`. */
export const settingsSchema = section({
  $schema: z.optional(z.string()),
  language: z._default(z.enum(['system', ...LANGUAGES]), 'system'),
  theme: z._default(z.enum(['system', 'light', 'dark']), 'system'),
  port: integerBetween(0, 65_535, DEFAULT_PORT),
  /** Left out, `keepAwake` holds on mains power only. */
  desktop: section({ startAtLogin: flag(false), keepAwake: z.optional(z.boolean()) }),
  channels: z._default(z.array(channelSchema).check(z.maxLength(MAX_CHANNELS)), []),
  computers: computersSchema,
  alerts: alertsSchema,
  board: boardSchema,
  history: historySchema,
  prices: pricesSchema,
  plugin: pluginSchema,
})

export type Settings = z.output<typeof settingsSchema>
