import * as z from 'zod/mini'
import { flag } from '../../config/fields'
import { checkSchema, described, outputFields, seconds, text, trimmed } from '../fields'

export const mqttSchema = checkSchema('mqtt', {
  url: described('The broker: mqtt://host:1883, or mqtts://host:8883 for TLS.', trimmed),
  topic: described('May hold the wildcards + and #.', text),
  username: z.optional(text),
  password: described('Write it as ${env:NAME}.', z.optional(text)),
  maxAgeSeconds: described('The longest time without a new message.', z.optional(seconds)),
  ...outputFields,
  caFile: described('A PEM file with the private authority to trust.', z.optional(trimmed)),
  certFile: described('A PEM client certificate, for a broker that asks for one.', z.optional(trimmed)),
  keyFile: described("The client certificate's key.", z.optional(trimmed)),
  insecure: described('Accept any certificate, for this check alone.', flag(false)),
})
