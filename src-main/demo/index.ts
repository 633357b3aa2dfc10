import { randomUUID } from 'node:crypto'
import { demoMessages } from '#shared/messages/demo'
import { writePrivateFile } from '#shared/node/write-file'
import type { Dispose } from '#shared/signal'
import { VERSION } from '#shared/version'
import type { PluginEvent } from '#shared/wire/events'
import { DAY, MINUTE } from '#shared/time'
import type { Core } from '../app/start-core'
import { createCast } from './cast'
import { demoChecks, demoInterlock, pastResults, startDevices } from './devices'
import { nightStop } from './night'
import { pastAlerts } from './past-alerts'
import { raiseDemoRequests } from './requests'
import { createStory } from './story'

const BATCH_EVENTS = 2000
const LIVE_STEP_MS = 2000

/** Fills a core that has a throw-away home with a simulated month, and keeps one agent at work. */
export async function startSimulation({ context, services }: Core): Promise<Dispose> {
  const { paths, settings } = context
  const story = createStory(Date.now())
  const cast = createCast(story, settings.language)
  const devices = await startDevices(story)
  const instance = {
    id: randomUUID(),
    pid: process.pid,
    startedAt: story.start,
    pluginVersion: VERSION,
    profile: 'demo',
  }
  let sent = 0

  function send(events: PluginEvent[]) {
    const first = sent + 1
    sent += events.length
    return services.activity.journal.take(instance, { first, events })
  }

  services.history.noteWatched(story.start - 30 * DAY, story.night.asleep.from)
  services.history.noteWatched(story.night.asleep.to, story.start)
  for (const result of pastResults(story, story.start - 30 * DAY, demoMessages[settings.language].unreachable)) {
    services.history.recordCheck(result)
  }
  writePrivateFile(paths.checks, JSON.stringify(demoChecks(devices.port), null, 2))
  settings.edit([{ path: ['plugin', 'feedforward'], value: [demoInterlock(devices.port)] }])
  for (const alert of pastAlerts(story, settings.language)) services.history.recordAlert(alert)
  while (sent < cast.past.length) await send(cast.past.slice(sent, sent + BATCH_EVENTS))
  services.history.recordStop(nightStop(story), false)
  await services.activity.journal.markSeen(cast.seen)
  await raiseDemoRequests(services.requests, send, story.start, settings.language)
  // Budgets follow from the prices in force: one session has just passed its own, and the day's is far off.
  const sessionCost = Math.max(1, Math.floor(services.activity.session('backfill')?.cost.amount ?? 0))
  settings.edit([
    { path: ['alerts', 'budgets'], value: { sessionCost, dayCost: 5 * sessionCost } },
    { path: ['alerts', 'pauseWhenOverBudget'], value: true },
  ])
  await send([{ type: 'hold', at: story.start - 3 * MINUTE, session: 'backfill', paused: true, by: 'sessionCost' }])
  // The battery is low, so the rover is stopped as soon as its check has run.
  await send([
    { type: 'drive', at: story.start, session: 'tuning', drive: 1, interlocks: ['rover'], state: 'returned' },
  ])

  // A failure to store is shown on the dashboard already.
  const stepping = setInterval(() => void send(cast.live(Date.now())).catch(() => {}), LIVE_STEP_MS)
  return () => {
    clearInterval(stepping)
    devices.close()
  }
}
