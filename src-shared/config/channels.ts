import * as z from 'zod/mini'
import { described } from '../checks/connections'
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

/** What each service takes, which is the reason for its adapter's sizes and pace. */
const ABOUT_KIND = {
  webhook: 'Posts each alert as JSON, whole and unescaped.',
  ntfy: 'Sends 2,200 bytes of details (1,400 with buttons) to fit an Apple push, and one message in 5 s. Free ntfy.sh takes 250 a day, counted from midnight UTC. A critical alert has top priority.',
  slack: 'Slack takes 3,000 characters, and one message a second.',
  telegram: 'Telegram takes 4,096 characters, and 20 messages a minute in a group.',
  feishu: 'A group bot of Feishu or Lark. It takes 20 KB, and 100 messages a minute.',
  'feishu-app': 'An app of Feishu or Lark, with buttons. It takes cards of 30 KB, and 5 a second.',
  dingtalk: 'Sends 4,000 bytes. DingTalk takes 20 messages a minute, and after more takes none for 10 minutes.',
  wecom: 'WeCom takes 2,048 bytes, and 20 messages a minute.',
  bark: 'Sends 3,000 bytes of details to fit an Apple push. A critical alert is time-sensitive.',
  email: 'Sends 32,000 characters. An alert is delivered once one recipient is accepted; a test needs them all.',
}

/** Built when the first channel is read, since building it is a noticeable part of a start. */
export const channelSchema = z.lazy(() => {
  const proxy = formatted((value) => parseProxyUrl(value) !== undefined, mustBe('proxy'))
  const address = matching(/^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/, mustBe('address'))
  const topic = matching(/^[\w-]{1,64}$/, mustBe('topic'))

  const secret = described(
    "The bot's signing key. Signing needs this computer's clock to be right to within an hour.",
    z.optional(text),
  )

  const id = described('Your name for the channel. Renaming it sends nothing again.', text.check(z.maxLength(100)))
  const common = {
    enabled: z._default(z.boolean(), true),
    minSeverity: z._default(z.enum(['info', 'warning', 'critical']), 'info'),
    includeReplies: described("Lets its messages quote the model's replies.", z.optional(z.boolean())),
    proxy: described(
      'An http, https, socks5, socks5h, socks4a or socks4 URL, or "direct". A bare host:port is HTTP. All but socks4 look up host names themselves.',
      z.optional(proxy),
    ),
    caFile: described('The absolute path of a PEM file, trusted in place of the public authorities.', z.optional(text)),
  }
  const channel = <Kind extends keyof typeof ABOUT_KIND, Shape extends z.core.$ZodLooseShape>(
    kind: Kind,
    shape: Shape,
  ) =>
    z.strictObject({
      id,
      kind: described(ABOUT_KIND[kind], z.literal(kind)),
      ...shape,
      ...common,
    })

  return z.discriminatedUnion('kind', [
    channel('webhook', { url, headers: z.optional(z.record(z.string(), z.string())) }),
    channel('ntfy', {
      topic,
      replyTopic: described('The topic that its buttons post to. It turns them on.', z.optional(topic)),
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
      userId: described(
        'The one person whose presses count. It turns buttons on.',
        z.optional(whole((id) => id > 0, mustBe('telegramUser'))),
      ),
      threadId: z.optional(whole((id) => id > 0, mustBe('thread'))),
      server: z._default(url, 'https://api.telegram.org'),
    }),
    channel('feishu', { url, secret }),
    channel('feishu-app', {
      appId: matching(/^cli_\w+$/, mustBe('appId')),
      appSecret: text,
      userId: described(
        'The open ID of the one person who gets its cards, and whose presses count.',
        matching(/^ou_[\w-]+$/, mustBe('feishuUser')),
      ),
      server: z._default(url, 'https://open.feishu.cn'),
    }),
    channel('dingtalk', { url, secret }),
    channel('wecom', { url }),
    channel('bark', {
      deviceKey: matching(/^[^\s/]+$/, mustBe('deviceKey')),
      server: z._default(url, 'https://api.day.app'),
    }),
    channel('email', {
      host: matching(/^([^\s/:@]+|[\da-f]*:[\da-f:.]*:[\da-f:.]*)$/i, mustBe('host')),
      port: z.optional(whole((port) => port >= 1 && port <= 65_535, mustBe('port'))),
      security: described(
        'By default "tls" on port 465. On any other port, STARTTLS is used if offered; "starttls" requires it.',
        z.optional(z.enum(['tls', 'starttls'])),
      ),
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
