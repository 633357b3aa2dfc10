import type { alertsApi, AlertView, ChannelTest, ChannelView } from '#shared/api/alerts'
import type { Handlers } from '#shared/api/method'
import type { ChannelConfig } from '#shared/config/channels'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import type { Channels } from '../channels'
import { readDraft, removeChannel, saveChannel, savedChannel, withoutSecrets } from '../channels/editor'
import { listeningView } from '../channels/listening'
import { testChannels } from '../channels/problems'
import type { LinkServer } from '../hub/link'
import type { CoreContext } from '../kernel/context'
import type { Action } from './actions'
import { isOpen } from './alert'
import { signed, testMessage } from './compose'
import type { Engine } from './engine'
import { quietUntil } from './pipeline/quiet-hours'
import { afterFailedTest, keyOfChannel, newRecipient } from './recipients'
import type { Runner } from './runner'

interface Parts {
  engine: Engine
  runner: Runner
  channels: Channels
  link: Pick<LinkServer, 'command'>
  computer: string
  open(language: Language): AlertView[]
}

export function alertHandlers(context: CoreContext, parts: Parts): Handlers<typeof alertsApi> {
  const { settings, clock } = context
  const { engine, runner, channels, computer } = parts

  function choose(action: Action, id?: string) {
    const open = engine.state.alerts.filter(isOpen).length
    const count = runner.act(action, id)
    if (id !== undefined && count === 0) throw new Error(alertMessages[settings.language].noSuchAlert(id))
    return { count, left: id === undefined ? open - count : 0 }
  }

  function channelView(channel: ChannelConfig): ChannelView {
    const { recipients } = engine.state
    const key = keyOfChannel(recipients, channel.id) ?? ''
    const { failures, dead, error, deliveredAt } = recipients[key] ?? newRecipient()
    // An error without a failure is that of a test, which is not tried again.
    const working = failures && !dead ? 'retrying' : dead || error ? 'dead' : deliveredAt ? 'ok' : 'unused'
    const listening = channels.listening.list().find((other) => other.channel === channel.id)
    return {
      id: channel.id,
      kind: channel.kind,
      ...withoutSecrets(channel),
      health: channel.enabled ? working : 'disabled',
      lastDeliveredAt: deliveredAt,
      lastError: error,
      listening: listening ? listeningView(listening) : null,
      queued: engine.queued.get(key) ?? 0,
    }
  }

  async function test(channel: ChannelConfig, isSaved: boolean): Promise<ChannelTest> {
    const { language } = settings
    const attempt = await channels.send(
      channel,
      signed(testMessage(language, computer, clock.now()), language, computer),
    )
    const key = isSaved ? keyOfChannel(engine.state.recipients, channel.id) : undefined
    if (key) {
      if (attempt.ok) engine.tested(key, attempt)
      else engine.state.recipients = afterFailedTest(engine.state.recipients, key, attempt.error)
      runner.commit()
    }
    return { id: channel.id, error: attempt.ok ? null : attempt.error }
  }

  return {
    'alerts.open': (_params, { language }) => parts.open(language),
    'alerts.acknowledge': ({ id }) => choose({ type: 'acknowledge' }, id),
    'alerts.snooze': ({ id, minutes }) => choose({ type: 'snooze', minutes }, id),
    'alerts.mute': ({ id }) => choose({ type: 'mute' }, id),
    'alerts.unmute': ({ id }) => choose({ type: 'unmute' }, id),
    async 'alerts.resume'({ id }, { language }) {
      const alert = parts.open(language).find((one) => one.id === id)
      if (!alert) throw new Error(alertMessages[language].noSuchAlert(id))
      // One DSH that does not answer must not keep the others paused.
      const results = await Promise.allSettled((alert.paused ?? []).map((one) => parts.link.command('resume', one)))
      const failure = results.find((result) => result.status === 'rejected')
      if (failure) throw failure.reason
    },
    'alerts.away'() {
      // With no desktop, opening the page is the only sign of a return.
      if (!context.desktop) engine.endAbsence()
      const { away } = engine.state
      return away?.to ? { from: away.from, to: away.to, dismissed: away.dismissed === true } : null
    },
    'alerts.dismissAway'() {
      const { away } = engine.state
      if (away?.to) engine.state.away = { ...away, toasted: true, dismissed: true }
      runner.commit()
    },
    'alerts.delivery': () => ({
      channels: channels.list().map(({ id }) => channelView(savedChannel(context, id))),
      heartbeat: channels.heartbeat(),
      quietUntil: quietUntil(settings.current.alerts, clock.now()),
    }),
    'alerts.saveChannel': (draft) => saveChannel(context, draft),
    'alerts.removeChannel': ({ id }) => removeChannel(context, id),
    async 'alerts.testDraft'(draft) {
      const { channel, mistakes } = readDraft(context, draft)
      return { mistakes, error: channel ? (await test(channel, false)).error : null }
    },
    'alerts.testChannel': ({ id }) => testChannels(context, id, (channel) => test(channel, true)),
  }
}
