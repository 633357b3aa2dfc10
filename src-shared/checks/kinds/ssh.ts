import * as z from 'zod/mini'
import { described, sshCommand, sshFields } from '../connections'
import { checkSchema, outputFields } from '../fields'
import { diskPaths } from './hardware'

export const sshSchema = checkSchema('ssh', {
  ...sshFields(),
  command: described(
    "A line for the host's shell, or a program and its arguments. With none, a Linux host's CPU, memory, disk, temperature and uptime are read.",
    z.optional(sshCommand()),
  ),
  diskPaths,
  ...outputFields,
})
