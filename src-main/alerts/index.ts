import { hostname } from 'node:os'
import { join } from 'node:path'
import type { alertsApi, AlertView } from '#shared/api/alerts'
import type { Handlers } from '#shared/api/method'
import { fullId } from '#shared/computer-ids'
import { messageOf } from '#shared/errors'
import type { Language } from '#shared/messages/define'
import type { ToldNotice } from '#shared/wire/relay'
import type { SharedAlert } from '#shared/wire/relay-rows'
import type { Attempt } from '../channels'
import { savedChannel } from '../channels/editor'
import type { CoreContext } from '../kernel/context'
import { accountOf } from './account'
import { activeIn, openAlerts } from './alert'
import type { Alert } from './alert'
import { compose, signed } from './compose'
import { deliveriesOf } from './deliveries'
import { describe } from './describe'
import type { AlertRecord } from './describe'
import { Engine } from './engine'
import { alertHandlers } from './handlers'
import type { Send } from './pipeline/deliver'
import { createRunner } from './runner'
import { createSharing } from './sharing'
import { openStore } from './store'
import { worldOf } from './world'
import type { AlertSources } from './world'

const TOAST_LINES = 4

export interface Alerts {
  /** Most urgent first. */
  open(language?: Language): AlertView[]
  /** For a computer that shows this one. */
  sharedWith(viewer: string, language: Language): SharedAlert[]
  toldElsewhere(notices: ToldNotice[], channel: string): void
  problems(): string[]
  handlers: Handlers<typeof alertsApi>
  close(): Promise<void>
}

export function startAlerts(context: CoreContext, sources: AlertSources): Alerts {
  const { settings, desktop, clock } = context
  const { activity, checks, channels, history, link } = sources
  const computer = hostname()
  const world = worldOf(context, sources)
  const store = openStore(join(context.paths.home, 'alerts.json'), world, {
    current: () => engine.state,
    onProblem: () => context.changed('app'),
  })
  const steadyAtStart = store.loaded.steady - clock.awake()
  let lastSleep = clock.sleeps().at(-1)
  const engine: Engine = new Engine(store.loaded, () => {
    // Whoever hears of a wake first may tell of its effects before the clock has told everyone.
    const sleep = clock.sleeps().at(-1)
    if (sleep && sleep !== lastSleep) {
      lastSleep = sleep
      runner.feed({ type: 'wake', sleptMs: sleep.to - sleep.from })
    }
    return { world, settings: world.settings(), now: clock.now(), steady: steadyAtStart + clock.awake() }
  })
  const recordOf = (alert: Alert): AlertRecord => ({
    ...describe(alert, settings.language, computer),
    account: accountOf(alert),
    deliveries: deliveriesOf(alert),
  })
  const open = (language = settings.language) =>
    openAlerts(engine.state.alerts).map((alert) => describe(alert, language, computer))

  const sharing = createSharing(context, engine, sources, computer)
  const farSession = (full: string) =>
    sources.computers?.rows('sessions').find((row) => fullId(row.id, row.computer) === full)
  const replies = (session: string) => (activity.session(session) ?? farSession(session))?.lastMessage

  async function toast({ notices }: Send): Promise<Attempt> {
    const urgent = notices.some(({ alert, event }) => event !== 'resolved' && alert.severity === 'critical')
    try {
      const from = notices.length > 0 ? undefined : engine.state.away?.from
      const { title, lines } =
        from === undefined ? compose(notices, settings.language, computer, replies) : await sources.sumUp(from)
      const body = lines.slice(0, TOAST_LINES).join('\n')
      const alerts = notices.flatMap(({ alert, event }) => (event === 'resolved' ? [] : alert.id))
      await desktop?.toast({ title, body, urgent, page: from === undefined ? 'alerts' : 'report', alerts })
      return { ok: true, gapMs: 0 }
    } catch (error) {
      return { ok: false, error: messageOf(error), permanent: false }
    }
  }

  const runner = createRunner(context, engine, store, {
    async send(send) {
      const { language } = settings
      const id = engine.state.recipients[send.audience]?.channel?.id
      if (id === undefined) return toast(send)
      const channel = savedChannel(context, id)
      const message = compose(send.notices, language, computer, channel.includeReplies ? replies : undefined)
      const [from = computer, other] = new Set(send.notices.map(({ alert }) => alert.guest?.computer))
      return channels.send(channel, signed(message, language, other ? computer : from))
    },
    pause: (session) => link.command('pause', session, 'stuck'),
    hold: ({ action, session, by }) => link.command(action, session, by),
    record: (alert) => history.recordAlert(recordOf(alert)),
    acknowledged(alert) {
      for (const { facts } of activeIn(alert).map(({ fault }) => fault))
        if (facts.kind === 'device') sources.devices?.acknowledge(facts.alarm.device)
    },
    keepUp: sharing.keepUp,
    titleOf: (alert) => describe(alert, 'en', computer).title,
  })

  runner.feed({ type: 'start' })
  const subscriptions = [
    checks.onResult((check) => runner.feed({ type: 'result', check })),
    checks.onChange((check) => runner.feed({ type: 'change', check })),
    checks.onRemoved((key) => runner.feed({ type: 'removed', key })),
    checks.onRenamed((renaming) => runner.feed({ type: 'renamed', ...renaming })),
    checks.onProblems(() => runner.feed({ type: 'problems' })),
    sources.devices?.onChange(() => runner.feed({ type: 'problems' })),
    sources.computers?.onNews(() => runner.feed({ type: 'problems' })),
    activity.onEvents((events) => runner.feed({ type: 'events', events })),
    activity.onSessionLost((loss) => runner.feed({ type: 'lost', ...loss })),
    channels.listening.onChange(() => runner.feed({ type: 'problems' })),
    clock.onWake(engine.moment),
    settings.onChange(() => {
      runner.feed({ type: 'settings' })
      context.changed('alerts')
    }),
  ]

  return {
    open,
    sharedWith: sharing.sharedWith,
    toldElsewhere(notices, channel) {
      const changed = engine.toldElsewhere(notices, channel)
      for (const alert of changed) {
        context.log.write('alert', `${alert.id}: sent to ${channel}`)
        history.recordAlert(recordOf(alert))
      }
      if (changed.length > 0) runner.commit()
    },
    problems: () => store.problems(settings.language),
    handlers: alertHandlers(context, { engine, runner, channels, link, computer, open }),
    async close() {
      for (const unsubscribe of subscriptions) unsubscribe?.()
      await runner.close()
    },
  }
}
