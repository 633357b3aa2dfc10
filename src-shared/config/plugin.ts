import * as z from 'zod/mini'
import { LANGUAGES } from '../messages/define'
import { flag, numberBetween, section } from './fields'
import { contextSettings } from './plugin-context'
import { controlSettings } from './plugin-control'

export const pluginSchema = section({
  /** The language in which the model is addressed. */
  language: z._default(z.enum(LANGUAGES), 'en'),
  watchOnly: flag(false),
  /** How long a run that has nobody to ask waits for an answer through Belfry. */
  waitForAnswerMinutes: numberBetween(0, 1440, 0),
  ...contextSettings,
  ...controlSettings,
})

export type PluginSettings = z.output<typeof pluginSchema>
