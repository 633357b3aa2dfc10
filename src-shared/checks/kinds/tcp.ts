import { port, trimmed } from '../connections'
import { checkSchema } from '../fields'

export const tcpSchema = checkSchema('tcp', { host: trimmed(), port: port() })
