import { endpoint, postJson } from './post'
import type { Adapter } from './types'

export const webhook: Adapter<'webhook'> = {
  minGapMs: 0,
  async send(channel, { event, alert }, context) {
    const body =
      event === 'raised' || event === 'resolved' ? { event, alert } : { event: 'raised', alert, [event]: true }
    await postJson(channel, { url: endpoint(channel.url), headers: channel.headers, body }, context)
  },
}
