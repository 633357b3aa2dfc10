import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { channelSchema } from '#shared/config/channels'
import { createHttpClient } from '../../../net/http/client'
import { DeliveryError, sendToChannel } from '..'

export const CA_FILE = fileURLToPath(new URL('../../../net/testing/fixtures/ca.pem', import.meta.url))

const MESSAGE = {
  event: 'raised',
  severity: 'critical',
  title: '机器人电量低',
  lines: ['battery 12 < 20', 'lab-pc · arm'],
  alert: { id: 'a1' },
}

/** Sends as the product does, from a channel as a user writes it. */
export function send(channel, message = {}, signal?: AbortSignal) {
  const http = createHttpClient()
  onTestFinished(() => http.close())
  return sendToChannel(
    channelSchema.parse({ id: 'ops', ...channel }),
    { ...MESSAGE, ...message },
    { http, signal, language: 'en', proxies: { environment: async () => process.env } },
  )
}

export async function failure(...args: Parameters<typeof send>) {
  const error = await send(...args).then(
    () => new Error('the message was accepted'),
    (thrown) => thrown,
  )
  if (!(error instanceof DeliveryError)) throw error
  return { reason: error.message, permanent: error.permanent, retryAfterMs: error.retryAfterMs }
}
