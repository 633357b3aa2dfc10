import { defineMessages } from './define'

export const timeMessages = defineMessages(
  { ms: ' ms', s: ' s', m: ' min', h: ' h', d: ' d', ago: (span: string) => `${span} ago` },
  { ms: ' 毫秒', s: ' 秒', m: ' 分钟', h: ' 小时', d: ' 天', ago: (span) => `${span}前` },
)
