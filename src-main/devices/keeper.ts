import type { StopAttempt } from '#shared/api/devices'
import type { CheckStatus } from '#shared/checks/status'
import { stopMessages } from '#shared/messages/stops'
import { callGuarded, createSignal } from '#shared/signal'
import type { CoreContext } from '../kernel/context'
import { Attempts } from './attempts'
import type { Opener } from './attempts'
import { isDriven, owedBy, UNUSED } from './device'
import type { Device, Moment } from './device'
import { interlocksIn } from './interlocks'
import type { Interlock } from './interlocks'
import { decide, isTrying, observe } from './machine'
import type { News } from './machine'
import { watchNeeds } from './needs'
import type { CheckFeed } from './needs'
import type { DeviceStore } from './store'
import { standingOf } from './views'
import type { Standing } from './views'

const LOOK_MS = { busy: 200, lingering: 60_000 }
/** Of devices that only a profile's row names, which any plugin can make up. */
const MAX_UNLISTED = 50
/** An hour of attempts would crowd all else out of the timeline. The log has every one. */
const RECORDED = { first: 30, thenEvery: 60 }
const NO_INTERLOCK: Interlock = { needs: [], graceMs: 0 }

interface Surroundings {
  checks: CheckFeed
  store: DeviceStore
  open: Opener
  record(attempt: StopAttempt, unproven: boolean): void
}

/** News for some devices, or for all. */
export interface Addressed {
  news: News
  to?: string[]
}

export type Keeper = ReturnType<typeof startKeeper>

/** Feeds the machine of each device, and carries out what it decides. It has a timer only while one is not idle. */
export function startKeeper(context: CoreContext, { checks, store, open, record }: Surroundings) {
  const { clock, settings, log } = context
  const { devices } = store
  const needs = watchNeeds(context, checks)
  const changed = createSignal()
  const decided = createSignal<ReadonlyMap<string, Device>>()
  const attempts = new Map<string, Attempts>()
  let listed = new Map<string, Interlock>()
  /** The interlock that a device had when its stop was taken out of the file in the middle of a move. */
  const outgoing = new Map<string, Interlock>()
  let needed = new Set<string>()
  let next: { waitMs: number; timer: NodeJS.Timeout } | undefined
  let saving: NodeJS.Immediate | undefined
  let shown = ''
  let closed = false

  const interlockOf = (id: string) => outgoing.get(id) ?? listed.get(id) ?? NO_INTERLOCK
  const isBusy = (device: Device) => isDriven(device) || owedBy(device) !== undefined
  const isAnyUsed = () => [...devices.values()].some(({ uses }) => uses.length > 0)

  function momentOf(id: string): Moment {
    const interlock = interlockOf(id)
    return { now: clock.now(), steady: clock.awake(), hasStop: !!interlock.action, ...needs.judge(interlock) }
  }

  const standings = (): Standing[] =>
    [...new Set([...listed.keys(), ...devices.keys()])].map((id) =>
      standingOf(id, devices.get(id) ?? UNUSED, interlockOf(id), clock.now()),
    )

  async function attempt(id: string, { stop, attempt: made }: Device, runner: Attempts) {
    const { action } = interlockOf(id)
    if (!stop || !made || !action) return
    const { cause, check, reading, attempts: number, sessions } = stop
    const [at, startedAt] = [clock.now(), performance.now()]
    const error = await runner.run(action, stop.at)
    const durationMs = Math.round(performance.now() - startedAt)
    const wasOwed = owedBy(devices.get(id) ?? UNUSED)
    tell({ type: 'attempted', serial: made.serial, error }, [id])
    const stopped = !!wasOwed && !owedBy(devices.get(id) ?? UNUSED)
    const outcome = error === null ? `succeeded in ${durationMs} ms` : `failed: ${error}`
    log.write('device', `${id}: attempt ${number} by ${action.kind} ${outcome}${stopped ? '. The stop is done' : ''}`)
    if (!stopped && number > RECORDED.first && number % RECORDED.thenEvery !== 0) return
    const unseen = stopped ? devices.get(id)?.stop?.unseen : undefined
    const facts = { device: id, session: sessions[0], attempt: number, durationMs, error, stopped, unseen }
    record({ type: 'stop-attempt', at, cause, check, reading, ...facts }, stop.unproven)
  }

  /** Decides, and carries that out. `before` is the device as it was before the latest news. */
  function step(id: string, before: Device) {
    const observed = devices.get(id) ?? UNUSED
    const moment = momentOf(id)
    const device = closed ? observed : decide(observed, moment)
    const { action } = interlockOf(id)
    const runner = attempts.get(id) ?? new Attempts(open)
    devices.set(id, device)

    const stop = owedBy(device)
    if (stop && stop.at !== owedBy(before)?.at)
      log.write('device', `${id} is to be stopped: ${stopMessages.en.why(stop)}`)
    if (!isTrying(device, moment)) runner.withdraw()
    if (action && !closed && (device.uses.length > 0 || isTrying(device, moment))) {
      attempts.set(id, runner)
      runner.hold(action)
    } else if (!closed && attempts.delete(id)) runner.release()
    if (device.attempt?.serial !== observed.attempt?.serial)
      attempt(id, device, runner).catch((error) => log.caught('stopping a device', error))

    if (!isBusy(device)) outgoing.delete(id)
    if (!listed.has(id) && !stop && !device.unstopped && device.uses.length === 0) devices.delete(id)
  }

  function save() {
    clearImmediate(saving)
    saving = undefined
    store.save()
  }

  /** A batch is heard whole before anything is decided, and is saved once. */
  function hear(batch: Addressed[]) {
    const before = new Map(devices)
    const hasRoom = (id: string) => listed.has(id) || devices.has(id) || devices.size < listed.size + MAX_UNLISTED
    for (const { to = [...devices.keys()], news } of batch) {
      for (const id of to) if (hasRoom(id)) devices.set(id, observe(devices.get(id) ?? UNUSED, news, momentOf(id)))
    }
    for (const id of devices.keys())
      callGuarded('deciding on a device', () => step(id, before.get(id) ?? UNUSED), undefined)
    const isChanged = devices.size !== before.size || [...devices].some(([id, device]) => device !== before.get(id))
    // Many devices may answer at once, and a save for each would hold up the stops of the rest. If Belfry is killed
    // before this one, the device is only stopped again.
    const canWait = !closed && batch.length > 0 && batch.every(({ news }) => news.type === 'attempted')
    if (isChanged && canWait) saving ??= setImmediate(save)
    else if (isChanged || store.isBehind()) save()
    announce()
    if (!closed) decided.emit(devices)
  }

  const tell = (news: News, to?: string[]) => hear([{ news, to }])
  const review = () => hear([])

  function look() {
    next = undefined
    review()
  }

  function announce() {
    const all = standings()
    const isStopping = all.some(({ view }) => view.state === 'stopping')
    // News of one device must not put off the look at another.
    const restingMs = all.some(({ alarm }) => alarm) ? LOOK_MS.lingering : Infinity
    const waitMs = isStopping || isAnyUsed() ? LOOK_MS.busy : restingMs
    if (!closed && waitMs < (next?.waitMs ?? Infinity)) {
      clearTimeout(next?.timer)
      next = { waitMs, timer: setTimeout(look, waitMs).unref() }
    }
    const text = JSON.stringify(all)
    if (text === shown) return
    shown = text
    changed.emit()
  }

  function readSettings() {
    const before = listed
    listed = interlocksIn(settings.current.plugin.feedforward)
    for (const [id, device] of devices) {
      if (listed.get(id)?.action) outgoing.delete(id)
      else if (before.get(id)?.action && isBusy(device)) outgoing.set(id, before.get(id)!)
    }
    needed = new Set([...listed.values(), ...outgoing.values()].flatMap((interlock) => interlock.needs))
    review()
  }

  return {
    standings,
    onChange: changed.on,
    onDecided: decided.on,
    isStopping: (id: string) => !closed && isTrying(devices.get(id) ?? UNUSED, momentOf(id)),
    hear,
    tell,
    review,
    readSettings,
    noteCheck(status: CheckStatus) {
      if (!needed.has(status.id)) return
      needs.note(status)
      if (isAnyUsed()) review()
    },
    /** Makes no more attempts. What is owed is in the file. */
    close() {
      closed = true
      if (saving) save()
      clearTimeout(next?.timer)
      for (const runner of attempts.values()) runner.release()
    },
  }
}
