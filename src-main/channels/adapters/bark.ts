import { endpoint, notTheService, postJson } from './post'
import { clip, jsonBytes, plainText } from './text'
import type { Adapter } from './types'

/** Apple takes 4,096 bytes of JSON, as written by Bark's server in Go, which spends six bytes on each of < > &. */
const pushBytes = (text: string) => jsonBytes(text.replace(/[<>&]/g, '______'))

export const bark: Adapter<'bark'> = {
  minGapMs: 1000,
  async send(channel, message, context) {
    const { heading, body: details } = plainText(message)
    const body = {
      device_key: channel.deviceKey,
      title: clip(heading, 400, pushBytes),
      body: clip(details || heading, 3000, pushBytes),
      group: 'Belfry',
      level: message.severity === 'critical' && message.event !== 'resolved' ? 'timeSensitive' : 'active',
    }
    const { json } = await postJson(channel, { url: endpoint(channel.server, '/push'), body }, context)
    if (json.code !== 200) throw notTheService('Bark')
  },
}
