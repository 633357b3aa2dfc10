import { defineMessages } from './define'

/** Mistakes in a channel's settings, and why a message was not delivered. */
export const channelMessages = defineMessages(
  {
    mustBe: {
      url: 'must be a URL that starts with https:// or http://',
      proxy: 'must be a proxy, such as http://127.0.0.1:7890 or socks5://127.0.0.1:1080, or "direct"',
      address: 'must be an email address',
      topic: 'must be the name alone: up to 64 letters, digits, - and _',
      botToken: 'must be a bot token, such as 123456:ABC-DEF',
      chat: 'must be a number or @channelname',
      thread: 'must be the number of a topic',
      deviceKey: 'must be the key alone, without the server',
      host: 'must be the host name alone, such as smtp.example.com',
      port: 'must be a port, from 1 to 65535',
      timeOfDay: 'must be a time of day, such as "22:00"',
    },
    badUrl: 'the URL must start with https:// or http://',
    redirects: (status: number) => `HTTP ${status}: the URL redirects; use its final address`,
    notTheService: (name: string) => `the reply did not come from ${name}; check the URL and the network`,
    serviceError: (name: string, code: string, words?: string) =>
      `${name} error${code && ` ${code}`}: ${words ?? 'no reason given'}`,
    setChatId: (id: string) => `; set chatId to ${id}`,
    checkToken: '; check the token',
    dailyQuota: '; the count starts again at midnight UTC, and a paid account or your own server allows more',
    deviceGone: '; open Bark on the phone and copy its key again',
    noCaFile: (file: string, code: string) => `cannot read caFile ${file} (${code})`,
    userAndPassword: 'user and password must be set together',
    refusedRecipients: (addresses: string) => `the mail server refused ${addresses}`,
    mail: {
      unencrypted: (reply: string) => `the mail server offers no encryption, so nothing was sent: ${reply}`,
      signIn: (reply: string) => `the mail server refused the user or password: ${reply}`,
      message: (reply: string) => `the mail server refused the message: ${reply}`,
    },
    cancelled: 'cancelled',
  },
  {
    mustBe: {
      url: '应为以 https:// 或 http:// 开头的网址',
      proxy: '应为代理地址，例如 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080，或填 "direct"',
      address: '应为电子邮件地址',
      topic: '只填主题名：最多 64 个字母、数字、- 或 _',
      botToken: '应为机器人令牌，例如 123456:ABC-DEF',
      chat: '应为数字或 @频道名',
      thread: '应为话题的编号',
      deviceKey: '只填密钥，不含服务器地址',
      host: '只填主机名，例如 smtp.example.com',
      port: '应为 1 到 65535 的端口号',
      timeOfDay: '应为一天中的时刻，例如 "22:00"',
    },
    badUrl: '网址必须以 https:// 或 http:// 开头',
    redirects: (status) => `HTTP ${status}：该网址会重定向，请改用最终地址`,
    notTheService: (name) => `响应并非来自 ${name}，请检查网址和网络`,
    serviceError: (name, code, words) => `${name} 返回错误${code && ` ${code}`}：${words ?? '未说明原因'}`,
    setChatId: (id) => `；请将 chatId 改为 ${id}`,
    checkToken: '；请检查令牌',
    dailyQuota: '；额度在 UTC 零点（北京时间 8 点）重置，付费账号或自建服务器的额度更高',
    deviceGone: '；请在手机上打开 Bark 并重新复制密钥',
    noCaFile: (file, code) => `无法读取 caFile ${file}（${code}）`,
    userAndPassword: 'user 和 password 必须同时填写',
    refusedRecipients: (addresses) => `邮件服务器拒绝了 ${addresses}`,
    mail: {
      unencrypted: (reply) => `邮件服务器不支持加密，因此没有发送：${reply}`,
      signIn: (reply) => `邮件服务器拒绝了用户名或密码：${reply}`,
      message: (reply) => `邮件服务器拒收了这封邮件：${reply}`,
    },
    cancelled: '已取消',
  },
)

export type ChannelMessages = (typeof channelMessages)['en']

/** For `z.refine`, which knows no language: the reader of the file picks one from `params`. */
export function mustBe(what: keyof ChannelMessages['mustBe']) {
  const { en, 'zh-CN': chinese } = channelMessages
  return { error: en.mustBe[what], params: { en: en.mustBe[what], 'zh-CN': chinese.mustBe[what] } }
}
