import type { SessionView } from '#shared/api/activity'
import type { DeviceView } from '#shared/api/devices'
import { budgetMessages } from '#shared/messages/budgets'
import type { Language } from '#shared/messages/define'
import { phoneMessages } from '#shared/messages/phone'
import { printable } from '#shared/printable'
import { projectNamer } from '#shared/project-name'
import { isActive, isPaused } from '#shared/session-state'
import { clip } from '../../channels/adapters/text'
import type { Choice, Offer, Words } from './choices'
import type { Situation } from './situation'

const MAX_LABEL_LENGTH = 32
const MAX_DEVICE_BUTTONS = 6

/** All that decides how a message looks, besides its subject. */
export interface Scene extends Situation {
  language: Language
  computer: string
  takesText: boolean
  includeReplies: boolean
  /** Why the agent may be able to press. */
  exposure: string | null
  /** What came of the last press. */
  note: string | undefined
  fits(words: Words): boolean
}

export interface Layout {
  words: Words
  rows: Offer[][]
  /** What a reply to it is: the answer to its question, or a follow-up for a session. */
  reply?: 'answer' | { session: string }
}

export const offer = (label: string, choice: Choice, tone?: Offer['tone']): Offer => ({
  label: clip(printable(label), MAX_LABEL_LENGTH),
  choice,
  tone,
})

export const present = (...lines: (string | false | null | undefined)[]): string[] =>
  lines.filter((line): line is string => Boolean(line))

export const projectOf = (folder: string, { folders }: Situation): string => projectNamer(folders)(folder)

/** The bar keeps the agent's lines from passing for Belfry's. */
export const quoted = (text: string): string[] =>
  text.split(/\r?\n/).map((line) => `│ ${printable(line.replaceAll('\t', '⇥'))}`)

export const isLive = (session: SessionView | undefined): session is SessionView =>
  session !== undefined && session.status !== 'ended' && session.status !== 'lost'

export function sessionButtons(session: SessionView | undefined, { language }: Scene): Offer[] {
  if (!session || !isActive(session)) return []
  const { buttons } = phoneMessages[language]
  const hold = isPaused(session.status) ? 'resume' : 'pause'
  return [
    offer(buttons.stop, { do: 'stop', session: session.id }, 'danger'),
    offer(buttons[hold], { do: hold, session: session.id }),
  ]
}

export const mayBeMoving = ({ state }: DeviceView): boolean => state !== 'idle' && state !== 'unknown'

export function deviceButtons(devices: DeviceView[], { language, exposure }: Scene): Offer[][] {
  const { buttons } = phoneMessages[language]
  const stoppable = devices.filter(({ hasStop }) => hasStop)
  if (stoppable.length > (exposure ? 1 : MAX_DEVICE_BUTTONS))
    return [[offer(buttons.haltAll, { do: 'halt' }, 'danger')]]
  return stoppable.map(({ id }) => [offer(buttons.halt(id), { do: 'halt', device: id }, 'danger')])
}

/** For those of these alerts that are open, and have not been dealt with in that way. */
export function alertButtons(
  ids: string[],
  scene: Scene,
  kinds: ('acknowledge' | 'snooze')[] = ['acknowledge', 'snooze'],
): Offer[] {
  const open = scene.alerts.filter(({ id }) => ids.includes(id))
  return kinds.flatMap((kind) => {
    const due = open.filter((alert) => (kind === 'snooze' ? alert.snoozedUntil : alert.acknowledgedAt) === null)
    const choice = { do: kind, alerts: due.map(({ id }) => id) }
    return due.length ? [offer(phoneMessages[scene.language].buttons[kind], choice)] : []
  })
}

/** For an alert that is about no one session, and keeps some paused. */
export const resumeButtons = (ids: string[], { alerts, language }: Scene): Offer[] =>
  alerts.flatMap(({ id, session, paused }) =>
    ids.includes(id) && session === null && paused?.length
      ? offer(budgetMessages[language].resume(paused.length), { do: 'resumeAll', alerts: [id] })
      : [],
  )

/** Where nobody can write /status. */
export const statusButton = ({ takesText, language }: Scene): Offer[] =>
  takesText ? [] : [offer(phoneMessages[language].buttons.status, { do: 'show', subject: { kind: 'status' } })]
