import type { ChannelConfig, ChannelKind, ChannelOf } from '#shared/config/channels'
import { bark } from './bark'
import { dingtalk } from './dingtalk'
import { email } from './email'
import { toDeliveryError } from './errors'
import { feishu } from './feishu'
import { feishuApp } from './feishu-app'
import { ntfy } from './ntfy'
import { slack } from './slack'
import { telegram } from './telegram'
import type { Adapter, ChannelMessage, SendContext } from './types'
import { webhook } from './webhook'
import { wecom } from './wecom'

export { DeliveryError } from './errors'
export type { ChannelMessage } from './types'

const ADAPTERS: { [Kind in ChannelKind]: Adapter<Kind> } = {
  webhook,
  ntfy,
  slack,
  telegram,
  feishu,
  'feishu-app': feishuApp,
  dingtalk,
  wecom,
  bark,
  email,
}

/** How long to leave between two messages to one channel. */
export const minGapMs = (kind: ChannelKind): number => ADAPTERS[kind].minGapMs

/**
 * Makes one attempt, of 20 s at most, on a channel whose variables are filled in. Resolves once the service has
 * accepted the message, and otherwise throws a `DeliveryError`. `enabled` and `minSeverity` are the caller's to apply.
 */
export async function sendToChannel(
  channel: ChannelConfig,
  message: ChannelMessage,
  context: SendContext,
): Promise<void> {
  try {
    await send(channel.kind, channel, message, context)
  } catch (error) {
    throw toDeliveryError(error, channel, context.language)
  }
}

// The type parameter is what lets the compiler pair a channel with its own adapter.
const send = <Kind extends ChannelKind>(
  kind: Kind,
  channel: ChannelOf<Kind>,
  message: ChannelMessage,
  context: SendContext,
) => ADAPTERS[kind].send(channel, message, context)
