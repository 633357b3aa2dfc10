/** How a turn really ended. DSH calls every turn completed in which the model stops talking. */
import type { SessionEnding } from '#shared/api/progress'
import type { EventOf } from '#shared/wire/events'
import { admitsFailure, admitsGap, asks, givesUp } from './wording'

/** A call that was refused, and has not gone through since. */
export interface Refusal {
  tool: string
  summary: string
  /** The check whose interlock refused it. */
  check?: string
  /** Work that may have stood in for it has succeeded. */
  workedOn?: boolean
  /** The interlock has only asked, and the person may have said yes. */
  asked?: boolean
}

/** Tools that look or plan, as an agent does before it gives up. */
const ONLY_LOOKS = /read|grep|glob|search|fetch|list|output|status|env|todo|report|cybernetic|skill|question|goal/

const LOOKING_COMMAND = /^(?:git (?:status|diff|log|show)|ls|cat|head|tail|grep|rg|pwd)\b[^;&]*$/

type Call = Pick<Refusal, 'tool' | 'summary'>

const withoutNumbers = ({ tool, summary }: Call) => `${tool} ${summary.replace(/[\d.]+/g, '')}`
/** The program and its first word, of the last command in the line. */
const verbOf = ({ summary }: Call) => summary.split(/&&|;/).at(-1)!.trim().split(' ', 2).join(' ')

export function refusalAfter(
  refusal: Refusal | undefined,
  event: EventOf<'call'> | EventOf<'rule-hit'>,
): Refusal | undefined {
  const { tool, summary } = event
  if (event.type === 'rule-hit') {
    const holds = event.interlock !== undefined && (event.effect === 'denied' || event.effect === 'asked')
    return holds ? { tool, summary, check: event.interlock, asked: event.effect === 'asked' } : refusal
  }
  // An interlock's refusal says more than those of the ways around it that were tried next.
  if (event.outcome === 'blocked') {
    const stands = refusal?.check && !refusal.workedOn && (!refusal.asked || refusal.summary === summary)
    return stands ? { ...refusal, asked: false } : { tool, summary }
  }
  if (!refusal || event.outcome === 'cancelled') return refusal
  if (withoutNumbers(event) === withoutNumbers(refusal)) return undefined
  if (event.outcome !== 'ok') return refusal
  // Nothing else does what a device was to do.
  const standsIn = refusal.check ? tool === refusal.tool && verbOf(event) === verbOf(refusal) : !ONLY_LOOKS.test(tool)
  return standsIn ? { ...refusal, workedOn: true } : refusal
}

/** Whether the latest call that tried to do something has failed. */
export function isFailingAfter(wasFailing: boolean, { tool, summary, outcome }: EventOf<'call'>): boolean {
  if (ONLY_LOOKS.test(tool) || LOOKING_COMMAND.test(summary)) return wasFailing
  return outcome === 'ok' ? false : wasFailing || outcome === 'failed' || outcome === 'timedOut'
}

interface Evidence {
  /** Of this turn. */
  message: string
  refusal: Refusal | undefined
  todosLeft: number
  /** Its last try failed, and it has not ticked off all its to-dos since. */
  failing: boolean
  /** It was still repeating a call. */
  stuck: boolean
}

export function endingOf(
  reason: EventOf<'turn-end'>['reason'],
  { message, refusal, todosLeft, failing, stuck }: Evidence,
): SessionEnding {
  if (reason === 'error') return 'failed'
  if (reason === 'unfinished') return 'unfinished'
  if (reason !== 'completed') return 'stopped'
  if (refusal && (!refusal.workedOn || todosLeft > 0 || admitsGap(message))) return 'gaveUp'
  if (asks(message)) return 'asked'
  if (givesUp(message) || (failing && admitsFailure(message))) return 'gaveUp'
  return stuck ? 'stuck' : 'finished'
}
