import { createHmac } from 'node:crypto'
import { type GroupBot, postToGroupBot } from './group-bot'
import { endpoint } from './post'
import { chatText, clip, jsonBytes } from './text'
import type { Adapter } from './types'

/** How long DingTalk silences a bot that sent more than 20 messages in a minute. */
const PENALTY_MS = 10 * 60_000

const BOT: GroupBot = {
  name: 'DingTalk',
  keys: { code: 'errcode', message: 'errmsg' },
  passing: new Map([
    [-1, undefined],
    [130101, PENALTY_MS],
    [410100, PENALTY_MS],
    [660026, 60_000],
  ]),
}

export const dingtalk: Adapter<'dingtalk'> = {
  minGapMs: 3200,
  send(channel, message, context) {
    const { heading, body: details } = chatText(message)
    const url = endpoint(channel.url)
    if (channel.secret) {
      const timestamp = String(Date.now())
      const sign = createHmac('sha256', channel.secret).update(`${timestamp}\n${channel.secret}`).digest('base64')
      url.searchParams.set('timestamp', timestamp)
      url.searchParams.set('sign', sign)
    }
    const content = clip(`${heading}\n${details}`.trim(), 4000, jsonBytes)
    return postToGroupBot(BOT, channel, { url, body: { msgtype: 'text', text: { content } } }, context)
  },
}
