export interface Message {
  topic: string
  /** Undefined when it was too large to keep. */
  payload: Buffer | undefined
  /** Undefined for a message that the broker had retained: it may be days old. */
  publishedAt: number | undefined
}

/** What is known about one topic filter. */
export interface Heard {
  message?: Message
  /** The start of the present subscription. Before it, messages may have been missed. */
  listeningSince: number
}

export const isValidFilter = (filter: string): boolean =>
  filter
    .split('/')
    .every((level, index, all) => !/[+#]/.test(level) || level === '+' || (level === '#' && index === all.length - 1))

export function matchesFilter(filter: string, topic: string): boolean {
  if (topic.startsWith('$') && /^[+#]/.test(filter)) return false
  const [wanted, levels] = [filter.split('/'), topic.split('/')]
  const fixed = wanted.at(-1) === '#' ? wanted.slice(0, -1) : wanted
  const longEnough = fixed === wanted ? levels.length === fixed.length : levels.length >= fixed.length
  return longEnough && fixed.every((level, index) => level === '+' || level === levels[index])
}

/** A broker sends its retained message again for each overlapping subscription, and after each reconnection. */
export function newerOf({ message: held, listeningSince }: Heard, arrived: Message): Message {
  if (arrived.publishedAt !== undefined || held?.publishedAt === undefined) return arrived
  const isSame = held.topic === arrived.topic && arrived.payload && held.payload?.equals(arrived.payload)
  return isSame || held.publishedAt >= listeningSince ? held : arrived
}

/** `unknown` while a newer message could have been published before the listening began. */
export function freshness(heard: Heard, maxAgeMs: number, now: number): 'fresh' | 'old' | 'unknown' {
  const publishedAt = heard.message?.publishedAt
  if (publishedAt !== undefined && now - publishedAt <= maxAgeMs) return 'fresh'
  return now - heard.listeningSince > maxAgeMs ? 'old' : 'unknown'
}
