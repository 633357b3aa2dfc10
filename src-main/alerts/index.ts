import { hostname } from 'node:os'
import { join } from 'node:path'
import type { alertsApi, AlertView } from '#shared/api/alerts'
import type { Handlers } from '#shared/api/method'
import { messageOf } from '#shared/errors'
import { formatProblem } from '#shared/input/problem'
import type { CoreContext } from '../kernel/context'
import { channelProblems } from '../channels/problems'
import { compose, signed, toastText } from './compose'
import { createCourier } from '../channels/courier'
import { describe } from './describe'
import type { Attempt } from '../channels/courier'
import type { Send } from './engine/delivery'
import { openAlerts } from './engine/lifecycle'
import { channelAudience } from './engine/routing'
import { alertHandlers } from './handlers'
import { startHeartbeat } from '../channels/heartbeat'
import { createRunner } from './runner'
import { openStore } from './store'
import { worldOf } from './world'
import type { AlertSources } from './world'

const TOAST_LINES = 4

export interface Alerts {
  /** Most urgent first. */
  open(): AlertView[]
  problems(): string[]
  handlers: Handlers<typeof alertsApi>
  close(): Promise<void>
}

export function startAlerts(context: CoreContext, sources: AlertSources): Alerts {
  const { settings, desktop } = context
  const { activity, checks, history, link } = sources
  const computer = hostname()
  const world = worldOf(context, sources)
  const store = openStore(join(context.paths.home, 'alerts.json'), () => context.changed('app'))
  const courier = createCourier()
  const heartbeat = startHeartbeat(context, courier)
  const open = () => openAlerts(store.state).map((alert) => describe(alert, settings.language, computer))

  async function send({ audience, notices }: Send): Promise<Attempt> {
    const { language } = settings
    const channel = settings.current.channels.find(({ id }) => channelAudience(id) === audience)
    if (channel)
      return courier.send(channel, signed(compose(notices, language, computer), language, computer), language)

    const message = toastText(store.state, notices, language, computer)
    const urgent = notices.some(({ alert, event }) => event !== 'resolved' && alert.severity === 'critical')
    try {
      if (message) {
        const body = message.lines.slice(0, TOAST_LINES).join('\n')
        await desktop?.toast({ title: message.title, body, urgent, page: 'alerts' })
      }
      return { ok: true, gapMs: 0 }
    } catch (error) {
      return { ok: false, error: messageOf(error), permanent: false }
    }
  }

  const runner = createRunner(context, store, world, {
    send,
    pause: (session) => link.command('pause', session),
    record: (alert) => history.recordAlert(describe(alert, settings.language, computer)),
  })

  let channels = settings.current.channels
  function onSettings() {
    const kept = new Set(settings.current.channels.map((channel) => JSON.stringify(channel)))
    const editedChannels = channels.filter((channel) => !kept.has(JSON.stringify(channel))).map(({ id }) => id)
    channels = settings.current.channels
    runner.feed({ type: 'settings', editedChannels })
    context.changed('alerts')
  }

  runner.feed({ type: 'start' })
  const subscriptions = [
    checks.onResult((check) => runner.feed({ type: 'result', check })),
    checks.onChange((check) => runner.feed({ type: 'change', check })),
    checks.onRemoved((key) => runner.feed({ type: 'removed', key })),
    checks.onProblems(() => runner.feed({ type: 'problems' })),
    activity.onEvents((events) => runner.feed({ type: 'events', events })),
    activity.onSessionLost((loss) => runner.feed({ type: 'lost', ...loss })),
    context.clock.onWake(runner.now),
    settings.onChange(onSettings),
  ]

  return {
    open,
    problems: () => [
      ...store.problems(settings.language),
      ...heartbeat.problems(),
      ...channelProblems(context).map(formatProblem),
    ],
    handlers: alertHandlers(context, { store, world, runner, courier, computer, open, heartbeat: heartbeat.status }),
    async close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      heartbeat.close()
      await runner.close()
      courier.close()
    },
  }
}
