import type { AgentAction } from '#shared/api/agents'
import type { ChannelMessage } from '../../channels'
import type { Button } from '../../channels/two-way/types'

export type Words = Omit<ChannelMessage, 'alert' | 'about'>

/** What a message with buttons is about. It is saved, so that the message can be brought up to date after a restart. */
export type Subject =
  | { kind: 'request'; id: string; title: string; alert?: string }
  | { kind: 'alert'; words: Words; alerts: string[]; session: string | null }
  | { kind: 'session'; id: string }
  | { kind: 'status' }

/** A step through a request's questions. `next` takes what is ticked, and the person's own words. */
export type Step = { do: 'pick' | 'toggle'; label: string } | { do: 'next'; custom?: string } | { do: 'back' }

export type Choice =
  | Step
  | { do: 'allow' | 'reject'; request: string }
  | { do: 'acknowledge' | 'snooze' | 'resumeAll'; alerts: string[] }
  | { do: AgentAction; session: string }
  /** With no device, all of them. */
  | { do: 'halt'; device?: string }
  | { do: 'show'; subject: Subject }
  | { do: 'more' | 'ping' }

export interface Offer extends Omit<Button, 'value'> {
  choice: Choice
}

/** Most needed first. They make the agent do less, so it gains nothing by pressing them itself. */
const HARMLESS: Choice['do'][] = ['reject', 'halt', 'stop', 'pause', 'ping']

export const isHarmless = (choice: Choice): boolean => HARMLESS.includes(choice.do)

interface Room {
  maxButtons: number
  /** The agent may be able to press. */
  isExposed: boolean
  /** How often `more` has been pressed. */
  page: number
  more: string
}

/** The buttons that a channel gets, out of all that suit a message. */
export function fitButtons(rows: Offer[][], { maxButtons, isExposed, page, more }: Room): Offer[][] {
  const all = rows.flat()
  if (isExposed) {
    const harmless = HARMLESS.flatMap((what) => all.filter(({ choice }) => choice.do === what))
    return harmless.length ? [harmless.slice(0, maxButtons)] : []
  }
  if (all.length <= maxButtons) return rows.filter((row) => row.length > 0)
  const size = maxButtons - 1
  const start = (page % Math.ceil(all.length / size)) * size
  const shown = new Set(all.slice(start, start + size))
  const paged = rows.map((row) => row.filter((offer) => shown.has(offer))).filter((row) => row.length > 0)
  return [...paged, [{ label: more, choice: { do: 'more' } }]]
}
