import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { REPORT_LIMITS } from '#shared/api/report'
import type { ChannelConfig } from '#shared/config/channels'
import { codeOf, messageOf } from '#shared/errors'
import { reportMessages } from '#shared/messages/report'
import { writePrivateFile } from '#shared/node/write-file'
import { DAY, HOUR, SECOND } from '#shared/time'
import { latestAt, minutesOf, timeOnDay } from '#shared/time-of-day'
import type { Attempt } from '../channels'
import { retryWaitMs } from '../channels/back-off'
import type { CoreContext } from '../kernel/context'

/** After a start or a wake, the plugins first hand in what they have kept. */
const SETTLE_MS = 5 * SECOND

const savedSchema = z.object({
  /** The setting, in minutes since midnight, and the last local day on which it fell due, in days since 1970. */
  minutes: z.number(),
  day: z.number(),
  /** For each channel, where its next report begins, and whether that is due. */
  channels: z.array(z.object({ id: z.string(), from: z.number(), due: z.boolean() })),
})
type Saved = z.output<typeof savedSchema>

/** Sends a channel the report from that time until now. Null when there is nothing to tell. */
export type SendReport = (channel: ChannelConfig, from: number) => Promise<Attempt | null>

function localDay(at: number): number {
  const date = new Date(at)
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY
}

/** Sends the report at `alerts.reportAt`, or as soon after as the computer is awake and each channel takes it. */
export function startDaily(context: CoreContext, send: SendReport) {
  const { settings, clock, log } = context
  const file = join(context.paths.home, 'report.json')
  const failing = new Map<string, { failures: number; error: string; nextAt: number }>()
  const sending = new Map<string, Promise<void>>()
  let saved = load()
  let settledAt = clock.awake() + SETTLE_MS
  let timer: NodeJS.Timeout | undefined
  let isClosed = false

  function load(): Saved | null {
    try {
      return z.parse(z.nullable(savedSchema), JSON.parse(readFileSync(file, 'utf8')))
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') log.write('report', `${file} cannot be read, so the next report covers one day`)
      return null
    }
  }

  function save(next: Saved | null) {
    saved = next
    try {
      writePrivateFile(file, JSON.stringify(next))
    } catch (error) {
      log.write('report', `${file} cannot be written, so a restart may repeat a report: ${messageOf(error)}`)
    }
  }

  const enabledChannels = () => settings.current.channels.filter(({ enabled }) => enabled)

  function markDue(time: string, now: number) {
    const dueAt = latestAt(time, now)
    const [minutes, day] = [minutesOf(time), localDay(dueAt)]
    // A new time counts from now. So does one after the clock was days ahead, while a flight west repeats no day.
    if (saved?.minutes !== minutes || saved.day > day + 2)
      return save({ minutes, day, channels: saved?.channels ?? [] })
    if (day <= saved.day) return
    const starts = new Map(saved.channels.map(({ id, from }) => [id, from]))
    const first = timeOnDay(time, dueAt, saved.day - day)
    save({
      minutes,
      day,
      channels: enabledChannels().map(({ id }) => ({ id, from: starts.get(id) ?? first, due: true })),
    })
  }

  async function deliver(channel: ChannelConfig, start: number) {
    const { id } = channel
    const now = clock.now()
    const from = start < now ? Math.max(start, now - REPORT_LIMITS.days * DAY) : now - DAY
    const attempt = await send(channel, from).catch((error: unknown): Attempt => ({
      ok: false,
      error: messageOf(error),
      permanent: false,
    }))
    if (attempt && !attempt.ok) {
      const failures = failing.get(id)?.failures ?? 0
      failing.set(id, {
        failures: failures + 1,
        error: attempt.error,
        nextAt: clock.awake() + retryWaitMs(failures, attempt),
      })
      log.write('report', `The daily report was not delivered to ${id}: ${attempt.error}`)
    } else {
      failing.delete(id)
      if (saved)
        save({ ...saved, channels: saved.channels.map((one) => (one.id === id ? { id, from: now, due: false } : one)) })
      log.write('report', attempt ? `The daily report was sent to ${id}` : `There is nothing to report to ${id}`)
    }
    context.changed('app')
  }

  function owed() {
    const starts = new Map(saved?.channels.flatMap(({ id, from, due }) => (due ? [[id, from]] : [])))
    return enabledChannels().flatMap((channel) =>
      starts.has(channel.id) ? { channel, from: starts.get(channel.id)! } : [],
    )
  }

  function look() {
    const now = clock.now()
    clearTimeout(timer)
    const time = settings.current.alerts.reportAt
    if (isClosed) return
    if (!time) return saved ? save(null) : undefined
    markDue(time, now)
    // An hour at most, since a timer does not follow a clock that is set back.
    const waits = [HOUR, timeOnDay(time, latestAt(time, now), 1) - now]
    for (const { channel, from } of owed()) {
      if (sending.has(channel.id)) continue
      const wait = Math.max(settledAt, failing.get(channel.id)?.nextAt ?? 0) - clock.awake()
      if (wait > 0) waits.push(wait)
      else
        sending.set(
          channel.id,
          deliver(channel, from).finally(() => sending.delete(channel.id) && look()),
        )
    }
    timer = setTimeout(look, Math.max(1, Math.min(...waits))).unref()
  }

  const subscriptions = [
    settings.onChange(() => {
      // The edit may have mended the channel.
      for (const trouble of failing.values()) trouble.nextAt = 0
      look()
    }),
    clock.onZoneChange(look),
    clock.onWake(() => {
      settledAt = clock.awake() + SETTLE_MS
      look()
    }),
  ]
  look()

  return {
    problems: () =>
      owed().flatMap(({ channel: { id } }) => {
        const error = failing.get(id)?.error
        return error === undefined ? [] : reportMessages[settings.language].notSent(id, error)
      }),
    /** Resolves when no message is on its way. */
    close() {
      isClosed = true
      clearTimeout(timer)
      for (const unsubscribe of subscriptions) unsubscribe()
      return Promise.all(sending.values())
    },
  }
}
