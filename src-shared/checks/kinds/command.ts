import { commandFields } from '../connections'
import { checkSchema, outputFields } from '../fields'

export const commandSchema = checkSchema('command', { ...commandFields(), ...outputFields })
