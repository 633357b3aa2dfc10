import { formatProblem, isAbout } from '#shared/input/problem'
import { SECOND } from '#shared/time'
import type { Fault } from '../fault'
import type { Moment } from '../moment'
import type { Recipient } from '../recipients'

/** Time for an editor to finish saving, and for a person to mend a slip. */
const FILE_DELAY = 5 * SECOND
const MAX_MESSAGES = 5

/** With no file, the mistakes are in the rules, which only the plugin reads. */
export function fileFault(file: string | null, messages: string[]): Fault {
  const key = file === null ? 'rules' : `file:${file}`
  const facts = { kind: 'file', file, messages: messages.slice(0, MAX_MESSAGES) } as const
  return { key, topic: key, severity: 'warning', facts, delayMs: FILE_DELAY }
}

/** The plugin has found only what the file's own fault says. */
export function isRepeat({ facts }: Fault, { world }: Moment): boolean {
  if (facts.kind !== 'file') return false
  return facts.messages.every((text) => world.problems().some((problem) => isAbout(text, problem)))
}

export function fileFaults({ world }: Moment): Fault[] {
  const files = new Map<string, string[]>()
  for (const problem of world.problems()) {
    const messages = files.get(problem.file) ?? []
    if (messages.length < MAX_MESSAGES) files.set(problem.file, [...messages, formatProblem(problem)])
  }
  return [...files].map(([file, messages]) => fileFault(file, messages))
}

export const channelFaults = (recipients: Record<string, Recipient>, { world }: Moment): Fault[] =>
  Object.entries(recipients).flatMap(([key, { channel, dead, error }]): Fault[] => {
    if (!dead || !channel || !world.channels().some(({ id, enabled }) => enabled && id === channel.id)) return []
    return [
      { key, topic: key, severity: 'warning', facts: { kind: 'channel', channel: channel.id, error: error ?? '' } },
    ]
  })
