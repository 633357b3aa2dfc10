import type { checkMessages } from '#shared/messages/checks'

export type Cause = keyof (typeof checkMessages)['en']['causes'] | 'empty'

/** Why text is not data, and at which of its characters. */
export interface Flaw {
  cause: Cause
  at: number
}

export type Parsed = { value: unknown; hadNotices?: boolean } | Flaw

export const isFlaw = (parsed: object): parsed is Flaw => 'cause' in parsed

/** `[INFO] ready`, `[1] 4242` or `[OK]`: a line of a log, though it starts as a list does. */
export const isLogLine = (line: string): boolean => /^\[([^\]"'{[]*\]\s*[^\s,\]]|[^\]"'{[,]+\]$)/.test(line)

/** An error page or a sign-in page may hold data in a script, which is not what was asked for. */
export const isMarkup = (text: string): boolean => /^\s*<[!?a-z]/i.test(text)
