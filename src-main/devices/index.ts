import { setTimeout as delay } from 'node:timers/promises'
import type { StopAction } from '#shared/config/stop-action'
import { stopMessages } from '#shared/messages/stops'
import type { EventOf } from '#shared/wire/events'
import type { Activity } from '../activity'
import type { InstanceNews } from '../activity/journal'
import type { Checks } from '../checks'
import { createDrivers } from '../checks/run/drivers'
import type { History } from '../history'
import type { LinkServer } from '../hub/link'
import type { CoreContext } from '../kernel/context'
import { openAction } from './action'
import { deviceHandlers, untilSettled } from './handlers'
import { startKeeper } from './keeper'
import type { Addressed } from './keeper'
import { endLeftovers } from './leftovers'
import { rehearseStops } from './rehearsal'
import { openDeviceStore } from './store'

/** How long a quit waits for a stop that is on its way. */
const CLOSING_MS = 2000
const MAX_ANCESTORS = 16

interface Sources {
  activity: Pick<Activity, 'onInstanceNews' | 'session'>
  checks: Pick<Checks, 'status' | 'run' | 'onResult' | 'onChange'>
  history: Pick<History, 'recordStop'>
  link: Pick<LinkServer, 'onStopAsked' | 'shareDevices'>
}

export type Devices = ReturnType<typeof startDevices>

/** Looks after the devices that interlocks guard: knows which are in use, and stops them. */
export function startDevices(context: CoreContext, { activity, checks, history, link }: Sources) {
  const { paths, settings, clock, log } = context
  const drivers = createDrivers(paths.home)
  const open = (action: StopAction) => openAction(action, drivers, () => settings.language)
  const store = openDeviceStore(context)
  const keeper = startKeeper(context, { checks, store, open, record: history.recordStop })
  endLeftovers(context, keeper)

  function lineOf(session: string | undefined): string[] {
    const line: string[] = []
    for (let id = session; id !== undefined && line.length <= MAX_ANCESTORS;) {
      line.push(id)
      const view = activity.session(id)
      id = (view?.subagent && view.parent) || undefined
    }
    return line
  }

  /** A call that was cancelled for one device may have been driving another too, which has no stop to follow. */
  function bystandersOf({ state, interlocks, session, at }: EventOf<'drive'>): Addressed[] {
    if (state !== 'cancelled' || interlocks.length < 2 || session === undefined) return []
    const views = keeper.standings().flatMap(({ view }) => (interlocks.includes(view.id) ? view : []))
    const to = views.flatMap(({ id, hasStop }) => (hasStop ? [] : id))
    return views.some((view) => view.state === 'stopping') ? [{ news: { type: 'agent-stopped', session, at }, to }] : []
  }

  function hear({ instance, unproven, events, gone }: InstanceNews) {
    const batch: Addressed[] = []
    for (const event of events) {
      if (event.type === 'drive') {
        const line = lineOf(event.session)
        batch.push({ news: { ...event, instance, unproven, line }, to: event.interlocks }, ...bystandersOf(event))
      } else if (event.type === 'farewell') batch.push({ news: { type: 'farewell', instance } })
      else if (event.type === 'turn-end' && event.reason === 'aborted')
        batch.push({ news: { type: 'agent-stopped', session: event.session, at: event.at } })
    }
    if (gone) batch.push({ news: { type: 'gone', instance, ...gone } })
    if (batch.length > 0) keeper.hear(batch)
  }

  /** Its alert has said that Belfry keeps trying. */
  async function warnOfQuit(id: string) {
    log.write('device', stopMessages.en.stillOwed(id))
    const t = stopMessages[settings.language]
    const toast = context.desktop?.toast({
      title: t.alert.moving(id),
      body: t.stillOwed(id),
      urgent: true,
      page: 'alerts',
    })
    await Promise.race([toast?.catch(() => {}), delay(CLOSING_MS, undefined, { ref: false })])
  }

  keeper.onChange(() => {
    link.shareDevices(keeper.standings().flatMap(({ news }) => news ?? []))
    context.changed('devices')
    context.changed('app')
  })
  // These outlast `close`: news that the journal takes after it will not come again, and is saved for the next start.
  activity.onInstanceNews(hear)
  // The device does not wait for DSH, which may be frozen.
  link.onStopAsked((session) => keeper.tell({ type: 'agent-stopped', session, at: clock.now() }))
  checks.onResult(keeper.noteCheck)
  checks.onChange(keeper.noteCheck)
  settings.onChange(keeper.readSettings)
  clock.onWake(() => setImmediate(keeper.review))
  keeper.readSettings()

  return {
    list: () => keeper.standings().map(({ view }) => view),
    alarms: () => keeper.standings().flatMap(({ alarm }) => alarm ?? []),
    onChange: keeper.onChange,
    /** The person has read that a device was not stopped, or may start again. */
    acknowledge: (id: string) => keeper.tell({ type: 'acknowledged' }, [id]),
    rehearse: rehearseStops(context, open),
    problems: store.problems,
    handlers: deviceHandlers(context, keeper, open),
    async close() {
      await untilSettled(keeper, () => true, CLOSING_MS)
      const owed = keeper.standings().filter(({ view }) => view.state === 'stopping')
      keeper.close()
      await Promise.all([...owed.map(({ view }) => warnOfQuit(view.id)), drivers.close()])
    },
  }
}
