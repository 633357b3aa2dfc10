import * as z from 'zod/mini'
import { mustBe } from '../messages/channels'
import { parseProxyUrl } from '../proxy-url'

type Message = ReturnType<typeof mustBe>

// A value is checked both as written and once its variables are filled in, so a reference passes for any format.
const ENV_REFERENCE = /\$\{env:[^}]+\}/

/** Pasted tokens and URLs often bring a space or line break along. */
const text = z.string().check(z.trim(), z.minLength(1), z.maxLength(4096))
const formatted = (fits: (value: string) => boolean, message: Message) =>
  text.check(z.refine((value) => value === '' || ENV_REFERENCE.test(value) || fits(value), message))
const matching = (pattern: RegExp, message: Message) => formatted((value) => pattern.test(value), message)
/** A number, which may be quoted. */
const whole = (fits: (value: number) => boolean, message: Message) =>
  z.union([
    z.int().check(z.refine(fits, message)),
    formatted((value) => /^\d+$/.test(value) && fits(Number(value)), message),
  ])

const isHttpUrl = (value: string) => /^https?:\/\//i.test(value) && URL.canParse(value)
export const url = formatted(isHttpUrl, mustBe('url'))
/** As a channel's `proxy`: use none, whatever the environment and the system say. */
export const DIRECT = 'direct'

/** Built when the first channel is read, since building it is a noticeable part of a start. */
export const channelSchema = z.lazy(() => {
  const proxy = formatted((value) => parseProxyUrl(value) !== undefined, mustBe('proxy'))
  const address = matching(/^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/, mustBe('address'))
  const topic = matching(/^[\w-]{1,64}$/, mustBe('topic'))

  const id = text.check(z.maxLength(100))
  const common = {
    enabled: z._default(z.boolean(), true),
    minSeverity: z._default(z.enum(['info', 'warning', 'critical']), 'info'),
    /** Whether its messages may quote the model's replies, which otherwise stay on this computer. */
    includeReplies: z.optional(z.boolean()),
    proxy: z.optional(proxy),
    /** The absolute path of a PEM file, for a server whose certificate comes from a private authority. */
    caFile: z.optional(text),
  }
  const channel = <Kind extends string, Shape extends z.core.$ZodLooseShape>(kind: Kind, shape: Shape) =>
    z.strictObject({
      id,
      kind: z.literal(kind),
      ...shape,
      ...common,
    })

  return z.discriminatedUnion('kind', [
    channel('webhook', { url, headers: z.optional(z.record(z.string(), z.string())) }),
    channel('ntfy', {
      topic,
      /** Where its buttons post. It turns them on. */
      replyTopic: z.optional(topic),
      server: z._default(url, 'https://ntfy.sh'),
      token: z.optional(text),
    }).check(
      z.refine(({ topic, replyTopic }) => topic !== replyTopic || ENV_REFERENCE.test(topic), {
        ...mustBe('anotherTopic'),
        path: ['replyTopic'],
      }),
    ),
    channel('slack', { url }),
    channel('telegram', {
      token: matching(/^(bot)?\d+:[\w-]+$/, mustBe('botToken')),
      chatId: z.union([z.int(), matching(/^(-?\d+|@\w+)$/, mustBe('chat'))]),
      /** The one person whose presses count. It turns buttons on. */
      userId: z.optional(whole((id) => id > 0, mustBe('telegramUser'))),
      threadId: z.optional(whole((id) => id > 0, mustBe('thread'))),
      server: z._default(url, 'https://api.telegram.org'),
    }),
    channel('feishu', { url, secret: z.optional(text) }),
    channel('feishu-app', {
      appId: matching(/^cli_\w+$/, mustBe('appId')),
      appSecret: text,
      /** The one person who gets its cards, and whose presses count. */
      userId: matching(/^ou_[\w-]+$/, mustBe('feishuUser')),
      server: z._default(url, 'https://open.feishu.cn'),
    }),
    channel('dingtalk', { url, secret: z.optional(text) }),
    channel('wecom', { url }),
    channel('bark', {
      deviceKey: matching(/^[^\s/]+$/, mustBe('deviceKey')),
      server: z._default(url, 'https://api.day.app'),
    }),
    channel('email', {
      host: matching(/^([^\s/:@]+|[\da-f]*:[\da-f:.]*:[\da-f:.]*)$/i, mustBe('host')),
      port: z.optional(whole((port) => port >= 1 && port <= 65_535, mustBe('port'))),
      /** By default `tls` on port 465 and `starttls` on any other. */
      security: z.optional(z.enum(['tls', 'starttls'])),
      user: z.optional(text),
      password: z.optional(z.string().check(z.maxLength(4096))),
      from: z.optional(address),
      to: z.union([address, z.array(address).check(z.minLength(1), z.maxLength(50))]),
    }),
  ])
})

export type ChannelConfig = z.output<typeof channelSchema>
export type ChannelKind = ChannelConfig['kind']
export type ChannelOf<Kind extends ChannelKind> = Extract<ChannelConfig, { kind: Kind }>

export type TwoWayKind = 'telegram' | 'feishu-app' | 'ntfy'
export type TwoWayChannel = ChannelOf<TwoWayKind>

/** Whether its messages have buttons, and Belfry listens for presses. */
export const isTwoWay = (channel: ChannelConfig): channel is TwoWayChannel =>
  ('userId' in channel && channel.userId !== undefined) || ('replyTopic' in channel && channel.replyTopic !== undefined)
