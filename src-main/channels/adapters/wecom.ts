import { type GroupBot, postToGroupBot } from './group-bot'
import { endpoint } from './post'
import { chatText, clip, utf8Bytes } from './text'
import type { Adapter } from './types'

const BOT: GroupBot = {
  name: 'WeCom',
  keys: { code: 'errcode', message: 'errmsg' },
  passing: new Map([
    [-1, undefined],
    [45009, 60_000],
    [45033, undefined],
  ]),
}

export const wecom: Adapter<'wecom'> = {
  minGapMs: 3200,
  send(channel, message, context) {
    const { heading, body: details } = chatText(message)
    const body = { msgtype: 'text', text: { content: clip(`${heading}\n${details}`.trim(), 2048, utf8Bytes) } }
    return postToGroupBot(BOT, channel, { url: endpoint(channel.url), body }, context)
  },
}
