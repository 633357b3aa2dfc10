import * as z from 'zod/mini'
import { described, mqttFields, text } from '../connections'
import { checkSchema, outputFields, seconds } from '../fields'

export const mqttSchema = checkSchema('mqtt', {
  ...mqttFields(),
  topic: described('May hold the wildcards + and #.', text()),
  maxAgeSeconds: described('The longest time without a new message.', z.optional(seconds)),
  ...outputFields,
})
