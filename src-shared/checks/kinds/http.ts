import { httpFields } from '../connections'
import { checkSchema, outputFields } from '../fields'

export const httpSchema = checkSchema('http', { ...httpFields(), ...outputFields })
