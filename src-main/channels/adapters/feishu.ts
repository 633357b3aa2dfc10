import { createHmac } from 'node:crypto'
import { type GroupBot, postToGroupBot } from './group-bot'
import { endpoint } from './post'
import { chatText, clip, jsonBytes } from './text'
import type { Adapter } from './types'

export const FEISHU: GroupBot = {
  name: 'Feishu',
  keys: { code: 'code', message: 'msg' },
  passing: new Map([
    [2200, undefined],
    [11232, undefined],
    [11233, undefined],
    [99991400, undefined],
  ]),
}

export const feishu: Adapter<'feishu'> = {
  minGapMs: 650,
  send(channel, message, context) {
    const { heading, body: details } = chatText(message)
    // The limit is 20 KB for the whole request.
    const text = clip(details || heading, 18_000, jsonBytes)
    const body = {
      ...(channel.secret ? signature(channel.secret) : {}),
      msg_type: 'post',
      content: { post: { zh_cn: { title: heading, content: [[{ tag: 'text', text }]] } } },
    }
    return postToGroupBot(FEISHU, channel, { url: endpoint(channel.url), body }, context)
  },
}

function signature(secret: string) {
  const timestamp = String(Math.floor(Date.now() / 1000))
  // Unlike DingTalk, Feishu uses this string as the key and signs nothing.
  return { timestamp, sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64') }
}
