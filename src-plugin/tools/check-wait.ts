import { idOf, listOf } from '#shared/config/rule-reading'
import { countsAsOk, readingOf } from '#shared/rules/check-states'
import type { CheckWaitEnding } from '#shared/wire/hold-events'
import { contained, ignore } from '../contain'
import type { HostAgent, HostCall } from '../host'
import { isSteered } from '../observe/inbox'
import type { PluginServices, Reading } from '../services'

/** This timer is also what keeps a headless DSH alive, as the link's socket does not. */
const TICK_MS = 1000
/** A check can be missing for a moment, while the app starts or its file is being saved. */
const TICKS_UNTIL_GONE = 15
/** The app takes 16 requests to run checks at a time. */
const MAX_SINGLE_RUNS = 8

export interface WaitRequest {
  agent: HostAgent
  folder: string
  /** Without them, every check that is enabled. */
  ids: string[] | undefined
  forMs: number
  /** Takes no reading from before the wait. */
  refresh: boolean
}

export interface WaitResult {
  ending: CheckWaitEnding
  /** When it ended `ok`, all that it waited for. Otherwise those that stood in the way. */
  checks: string[]
  /** The interlocks that stood in the way because they are owed a stop. */
  owed: string[]
  waitedMs: number
}

const isEnabled = (reading: Reading | undefined) => reading !== undefined && reading.state !== 'disabled'

/** Resolves as soon as the checks are ok, or the wait ends in another way. It outlasts the app and a reload. */
export function waitForChecks(
  { link, observer, settings }: PluginServices,
  call: HostCall,
  { agent, folder, ids, forMs, refresh }: WaitRequest,
): Promise<WaitResult> {
  const { signal } = call
  const { news } = observer.drives
  const began = { wall: Date.now(), steady: performance.now() }
  // The wall clock counts a sleep, and the monotonic one is not set back.
  const elapsed = () => Math.max(Date.now() - began.wall, performance.now() - began.steady)
  let isRefreshed = !refresh

  function look() {
    const readings = link.readings(folder)
    const awaited =
      ids?.map((id) => ({ id, reading: readingOf(readings, id) })) ??
      readings.filter(isEnabled).map((reading) => ({ id: reading.id, reading }))
    const isLive = link.state === 'open'
    const isMet = ({ id, reading }: (typeof awaited)[number]) =>
      isLive && reading && countsAsOk({ readings: [reading] }, id) && (isRefreshed || reading.ageMs! < elapsed())
    const idsOf = (checks: typeof awaited) => [...new Set(checks.map(({ id }) => id))]
    const gone = isLive ? idsOf(awaited.filter(({ reading }) => !isEnabled(reading))) : []
    const isHopeless = gone.length > 0 || (isLive && awaited.length === 0)
    const all = idsOf(awaited)
    // An interlock stays shut until its device has been stopped, whatever its checks say.
    const owed = settings.current.feedforward
      .map((rule, index) => ({ id: idOf(rule, index), needs: listOf(rule.unless) }))
      .filter(({ id, needs }) => news.isOwed(id) && needs.some((check) => all.includes(check)))
    const unmet = awaited.filter((check) => !isMet(check) || owed.some(({ needs }) => needs.includes(check.id)))
    return { all, unmet: idsOf(unmet), owed: owed.map(({ id }) => id), gone, isHopeless }
  }

  let seen = look()
  if (seen.isHopeless) return Promise.resolve({ ending: 'gone', checks: seen.gone, owed: [], waitedMs: 0 })

  return new Promise((resolve) => {
    let reportEnd: ((ending: CheckWaitEnding) => void) | undefined
    let hopelessTicks = 0
    let isOver = false

    function end(ending: CheckWaitEnding, checks = seen.unmet) {
      if (isOver) return
      isOver = true
      clearInterval(ticker)
      clearTimeout(deadline)
      stopListening()
      stopFollowingStops()
      signal.removeEventListener('abort', cancel)
      resolve({ ending, checks, owed: seen.owed, waitedMs: elapsed() })
      reportEnd?.(ending)
    }

    /** A wait is shown only once the checks are known to need one. */
    const review = contained('waiting for checks', (mayShow: boolean) => {
      if (isOver) return
      seen = look()
      if (seen.all.length > 0 && seen.unmet.length === 0) end('ok', seen.all)
      else if (mayShow) reportEnd ??= observer.noteCheckWait(call, seen.unmet, Math.max(0, forMs - elapsed()))
    })

    const tick = contained('waiting for checks', () => {
      review(true)
      hopelessTicks = seen.isHopeless ? hopelessTicks + 1 : 0
      if (hopelessTicks >= TICKS_UNTIL_GONE) end('gone', seen.gone)
      else if (isSteered(agent)) end('prompted')
      else if (elapsed() >= forMs) end('timedOut')
    })

    const cancel = contained('cancelling a wait', () => end('cancelled'))
    const ticker = setInterval(tick, TICK_MS)
    const deadline = setTimeout(
      contained('ending a wait', () => end('timedOut')),
      forMs,
    )
    // With a thousand checks, most news is of no concern.
    const stopListening = link.onReadings((read) => read.some((id) => seen.unmet.includes(id)) && review(false))
    const stopFollowingStops = news.onChange(() => review(false))
    signal.addEventListener('abort', cancel)
    if (signal.aborted) return cancel()
    if (!refresh) return review(true)

    const runs = ids && ids.length <= MAX_SINGLE_RUNS ? ids : [undefined]
    Promise.all(runs.map((id) => link.runChecks(folder, id, signal)))
      .then(() => (isRefreshed = true), ignore)
      .then(() => review(true), ignore)
  })
}
