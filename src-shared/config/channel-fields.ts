import type { ChannelKind, ChannelOf } from './channels'

export interface ChannelField {
  /** `list` takes one string or several; `headers` is a map of names to values. */
  input: 'text' | 'number' | 'list' | 'headers' | 'choice'
  required: boolean
  /** Whoever holds the value can send as the user: hide it in forms, logs and errors. */
  secret: boolean
  example: string
  choices?: readonly string[]
  /** The way of pairing that fills it in. A QR code also fills what a typed code does. */
  filledBy?: 'code' | 'qr'
}

type CommonKey = 'id' | 'kind' | 'enabled' | 'minSeverity' | 'includeReplies' | 'proxy' | 'caFile'

const field = (example: string, traits: Partial<ChannelField> = {}): ChannelField => ({
  input: 'text',
  required: false,
  secret: false,
  example,
  ...traits,
})
const required = true
const secret = true

/** Each kind's own fields, in the order that a form shows them. Every kind also has the `CommonKey` ones. */
export const CHANNEL_FIELDS: {
  [Kind in ChannelKind]: Record<Exclude<keyof ChannelOf<Kind>, CommonKey>, ChannelField>
} = {
  webhook: {
    url: field('https://example.com/hooks/belfry', { required, secret }),
    headers: field('Authorization: Bearer …', { input: 'headers', secret }),
  },
  ntfy: {
    topic: field('belfry-k3x9q7', { required, secret }),
    replyTopic: field('belfry-r8m2w5', { secret }),
    server: field('https://ntfy.sh'),
    token: field('tk_…', { secret }),
  },
  slack: { url: field('https://hooks.slack.com/services/T…/B…/…', { required, secret }) },
  telegram: {
    token: field('123456:ABC-DEF', { required, secret }),
    chatId: field('-1001234567890', { required, filledBy: 'code' }),
    userId: field('123456789', { input: 'number', filledBy: 'code' }),
    threadId: field('42', { input: 'number', filledBy: 'code' }),
    server: field('https://api.telegram.org'),
  },
  feishu: {
    url: field('https://open.feishu.cn/open-apis/bot/v2/hook/…', { required, secret }),
    secret: field('x7Kq…', { secret }),
  },
  'feishu-app': {
    appId: field('cli_a1b2c3d4e5f60718', { required, filledBy: 'qr' }),
    appSecret: field('x7Kq…', { required, secret, filledBy: 'qr' }),
    userId: field('ou_7d8a6e6df7621556', { required, filledBy: 'code' }),
    server: field('https://open.feishu.cn'),
  },
  dingtalk: {
    url: field('https://oapi.dingtalk.com/robot/send?access_token=…', { required, secret }),
    secret: field('SEC…', { secret }),
  },
  wecom: { url: field('https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…', { required, secret }) },
  bark: { deviceKey: field('x7Kq…', { required, secret }), server: field('https://api.day.app') },
  email: {
    host: field('smtp.example.com', { required }),
    port: field('587', { input: 'number' }),
    security: field('starttls', { input: 'choice', choices: ['tls', 'starttls'] }),
    user: field('belfry@example.com'),
    password: field('${env:SMTP_PASSWORD}', { secret }),
    from: field('belfry@example.com'),
    to: field('me@example.com', { input: 'list', required }),
  },
}
