import { MINUTE, SECOND } from '#shared/time'
import type { Attempt, ChannelEntry } from '../channels'
import { retryWaitMs } from '../channels/back-off'
import type { Alert } from './alert'
import type { Steady } from './fault'

export const TOAST = 'toast'
/** The channels of whichever computer shows this one. */
export const ELSEWHERE = 'elsewhere'
export const BURST = { messages: 5, within: 30 * SECOND }

const DEAD_AFTER = 10 * MINUTE

/** How deliveries to one place have gone. Its key never changes, so a channel keeps its record when it is renamed. */
export interface Recipient {
  /** As it was last set up. Absent for toasts, and for a channel that has been removed. */
  channel?: Pick<ChannelEntry, 'id' | 'address' | 'setup'>
  /** Where a removed channel led, in case it comes back. */
  formerAddress?: string
  failures: number
  failingSince: Steady | null
  failedAt: Steady | null
  /** It has refused a message, or failed for so long that the person should know. */
  dead: boolean
  /** The service asked for this wait, or refused outright, so another channel's success does not shorten it. */
  firmWait: boolean
  nextAt: Steady
  /** The least time that its service allows between two messages. */
  gapMs: number
  recent: Steady[]
  error: string | null
  deliveredAt: number | null
}

type Recipients = Record<string, Recipient>

const SOUND = { failures: 0, failingSince: null, dead: false, firmWait: false, error: null }

export const newRecipient = (): Recipient => ({
  ...SOUND,
  failedAt: null,
  nextAt: 0,
  gapMs: 0,
  recent: [],
  deliveredAt: null,
})

export const keyOfChannel = (recipients: Recipients, id: string): string | undefined =>
  Object.keys(recipients).find((key) => recipients[key]?.channel?.id === id)

/** Gives each channel its record: that of the place it leads to, else that of its name, else a new one. */
export function followChannels(before: Recipients, channels: ChannelEntry[], alerts: Alert[]): Recipients {
  const { [TOAST]: toast = newRecipient(), ...rest } = before
  const free = new Map(Object.entries(rest))
  const after: Recipients = { [TOAST]: toast }
  const sameId = (record: Recipient, { id }: ChannelEntry) => record.channel?.id === id
  const sameAddress = (record: Recipient, { address }: ChannelEntry) =>
    (record.channel?.address ?? record.formerAddress) === address
  const same = (record: Recipient, entry: ChannelEntry) => sameId(record, entry) && sameAddress(record, entry)

  let unmatched = channels
  for (const matches of [same, sameAddress, sameId]) {
    unmatched = unmatched.filter((entry) => {
      const [key, record] = [...free].find(([, candidate]) => matches(candidate, entry)) ?? []
      if (!key || !record) return true
      free.delete(key)
      // After an edit, its past says nothing about it any more.
      const kept = (record.channel?.setup ?? entry.setup) === entry.setup && record.channel ? record : newRecipient()
      after[key] = { ...kept, channel: entry }
      return false
    })
  }
  for (const [key, { channel, formerAddress }] of free) {
    if (alerts.some(({ heard }) => key in heard))
      after[key] = { ...newRecipient(), formerAddress: channel?.address ?? formerAddress }
  }
  for (const entry of unmatched) {
    let key = `channel:${entry.id}`
    while (key in after) key += '+'
    after[key] = { ...newRecipient(), channel: entry }
  }
  return after
}

/** It shows on the channel's row until a delivery, but holds up no alert and raises none. */
export const afterFailedTest = (before: Recipients, key: string, error: string): Recipients => ({
  ...before,
  [key]: { ...(before[key] ?? newRecipient()), error },
})

interface Circumstances {
  now: number
  steady: Steady
  /** This computer has no network, or has just woken. */
  isCutOff: boolean
}

export function afterAttempt(before: Recipients, key: string, attempt: Attempt, at: Circumstances): Recipients {
  const { steady } = at
  const record = before[key]
  if (!record || (!attempt.ok && key === TOAST)) return before
  if (attempt.ok) {
    const { gapMs } = attempt
    const recent = [...record.recent.slice(1 - BURST.messages), steady]
    // The network is back, so the others need not sit out their back-off.
    const hurried = Object.entries(before)
      .filter(([, other]) => record.failures && other.failures && !other.firmWait)
      .map(([name, other]) => [name, { ...other, nextAt: steady }])
    const delivered = { ...record, ...SOUND, nextAt: steady + gapMs, gapMs, recent, deliveredAt: at.now }
    return { ...before, ...Object.fromEntries(hurried), [key]: delivered }
  }
  const { error, permanent, retryAfterMs } = attempt
  const failingSince = at.isCutOff ? steady : (record.failingSince ?? steady)
  const failed: Recipient = {
    ...record,
    failures: record.failures + 1,
    failingSince,
    failedAt: steady,
    error,
    dead: record.dead || permanent || steady - failingSince >= DEAD_AFTER,
    firmWait: permanent || retryAfterMs !== undefined,
    nextAt: steady + retryWaitMs(record.failures, attempt),
  }
  return { ...before, [key]: failed }
}
