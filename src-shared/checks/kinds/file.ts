import * as z from 'zod/mini'
import { flag } from '../../config/fields'
import { described, trimmed } from '../connections'
import { checkSchema, outputFields, seconds } from '../fields'

export const fileSchema = checkSchema('file', {
  path: described('Absolute, or relative to the folder that the checks belong to.', trimmed()),
  exists: described('False when the file must not be there.', flag(true)),
  minSize: described('In bytes.', z.optional(z.number().check(z.gte(0)))),
  maxAgeSeconds: described('The longest time since it was last written.', z.optional(seconds)),
  ...outputFields,
})
