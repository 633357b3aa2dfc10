import * as z from 'zod/mini'
import { checkSchema, described, outputFields, trimmed } from '../fields'

export const commandSchema = checkSchema('command', {
  command: described(
    'The program and its arguments, one item each. No shell is used.',
    z.array(z.string()).check(z.minLength(1), z.maxLength(1000)),
  ),
  cwd: z.optional(trimmed),
  env: described('Variables added to the environment.', z.optional(z.record(z.string(), z.string()))),
  ...outputFields,
})
