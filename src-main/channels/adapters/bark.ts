import { DeliveryError } from './errors'
import { endpoint, notTheService, postJson } from './post'
import { clip, plainText, pushBytes } from './text'
import type { Adapter } from './types'

// Apple's reasons. Bark's server passes them on under HTTP 500 or under Apple's own status, depending on its age.
const DEVICE_GONE = /\b(BadDeviceToken|MissingDeviceToken|DeviceTokenNotForTopic|Unregistered|ExpiredToken)\b/
const LASTING = /\b(BadTopic|TopicDisallowed|InvalidProviderToken|BadCertificate\w*|PayloadTooLarge)\b/
const PASSING = /\b(TooMany\w+|ExpiredProviderToken|IdleTimeout)\b/

function inspect({ code, message }: Record<string, unknown>): void {
  const said = String(message)
  const [isGone, passes] = [DEVICE_GONE.test(said), PASSING.test(said)]
  if (!isGone && !passes && !LASTING.test(said)) return
  throw new DeliveryError((t) => t.serviceError('Bark', String(code), said) + (isGone ? t.deviceGone : ''), {
    permanent: !passes,
  })
}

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
    const { json } = await postJson(channel, { url: endpoint(channel.server, '/push'), body, inspect }, context)
    if (json.code !== 200) throw notTheService('Bark')
  },
}
