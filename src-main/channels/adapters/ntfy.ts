import { endpoint, notTheService, postJson } from './post'
import { clip, jsonBytes, plainText } from './text'
import type { Adapter } from './types'

const PRIORITY = { info: 3, warning: 4, critical: 5 }

export const ntfy: Adapter<'ntfy'> = {
  minGapMs: 5000,
  async send(channel, message, context) {
    const { heading, body: text } = plainText(message)
    // Published as JSON because a Title header cannot safely hold Chinese. Past 4,096 bytes it would become a file.
    const body = {
      topic: channel.topic,
      title: clip(heading, 400, jsonBytes),
      message: clip(text || heading, 3400, jsonBytes),
      priority: PRIORITY[message.event === 'resolved' ? 'info' : message.severity],
    }
    const headers = channel.token ? { authorization: `Bearer ${channel.token}` } : undefined
    const { json } = await postJson(channel, { url: endpoint(channel.server, '/'), headers, body }, context)
    if (typeof json.id !== 'string') throw notTheService('ntfy')
  },
}
