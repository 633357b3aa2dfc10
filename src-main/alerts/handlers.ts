import type { alertsApi, AlertView, ChannelTest, ChannelView, Delivery } from '#shared/api/alerts'
import type { Handlers } from '#shared/api/method'
import type { ChannelConfig } from '#shared/config/channels'
import { alertMessages } from '#shared/messages/alerts'
import type { CoreContext } from '../kernel/context'
import { readDraft, removeChannel, saveChannel, savedChannel, withoutSecrets } from '../channels/editor'
import { awaySummary, signed, testMessage } from './compose'
import type { Courier } from '../channels/courier'
import { act } from './engine/actions'
import type { Action } from './engine/actions'
import { endAbsence } from './engine/away'
import { quietUntil } from './engine/quiet-hours'
import { channelAudience } from './engine/routing'
import { beginStep } from './engine/step'
import type { World } from './engine/step'
import type { Runner } from './runner'
import type { AlertStore } from './store'

interface Parts {
  store: AlertStore
  world: World
  runner: Runner
  courier: Courier
  computer: string
  open(): AlertView[]
  heartbeat(): Delivery['heartbeat']
}

export function alertHandlers(context: CoreContext, parts: Parts): Handlers<typeof alertsApi> {
  const { settings } = context
  const { store, world, runner, courier, computer } = parts
  const { state } = store

  function choose(action: Action, id?: string) {
    const step = beginStep(state, world, runner.now())
    const count = act(step, action, id)
    if (id !== undefined && count === 0) throw new Error(alertMessages[settings.language].noSuchAlert(id))
    runner.settle(step.effects)
    store.flush()
    return { count }
  }

  function channelView(channel: ChannelConfig): ChannelView {
    const audience = channelAudience(channel.id)
    const { failures = 0, error = null, deliveredAt = null } = state.audiences[audience] ?? {}
    const working = failures ? (audience in state.groupOf ? 'dead' : 'retrying') : deliveredAt ? 'ok' : 'unused'
    return {
      id: channel.id,
      kind: channel.kind,
      ...withoutSecrets(channel),
      health: channel.enabled ? working : 'disabled',
      lastDeliveredAt: deliveredAt,
      lastError: error,
      queued: runner.queued(audience),
    }
  }

  async function test(channel: ChannelConfig, isSaved: boolean): Promise<ChannelTest> {
    const { language } = settings
    const message = signed(testMessage(language, computer, Date.now()), language, computer)
    const attempt = await courier.send(channel, message, language)
    if (isSaved && attempt.ok) {
      runner.feed({ type: 'attempt', send: { audience: channelAudience(channel.id), notices: [] }, attempt })
      store.saveSoon()
      context.changed('alerts')
    }
    return { id: channel.id, error: attempt.ok ? null : attempt.error }
  }

  return {
    'alerts.open': parts.open,
    'alerts.acknowledge': ({ id }) => choose({ type: 'acknowledge' }, id),
    'alerts.snooze': ({ id, minutes }) => choose({ type: 'snooze', minutes }, id),
    'alerts.mute': ({ id }) => choose({ type: 'mute' }, id),
    'alerts.unmute': ({ id }) => choose({ type: 'unmute' }, id),
    'alerts.away'() {
      // With no desktop, opening the page is the only sign of a return.
      if (!context.desktop) endAbsence(state, Date.now(), false)
      return awaySummary(state, settings.language, computer)
    },
    'alerts.dismissAway'() {
      state.away = null
      store.saveSoon()
      context.changed('alerts')
    },
    'alerts.delivery': () => ({
      channels: world.channels().map(({ id }) => channelView(savedChannel(context, id))),
      heartbeat: parts.heartbeat(),
      quietUntil: quietUntil(settings.current.alerts, Date.now()),
    }),
    'alerts.saveChannel': (draft) => saveChannel(context, draft),
    'alerts.removeChannel': ({ id }) => removeChannel(context, id),
    async 'alerts.testDraft'(draft) {
      const { channel, mistakes } = readDraft(context, draft)
      return { mistakes, error: channel ? (await test(channel, false)).error : null }
    },
    'alerts.testChannel'({ id }) {
      const channels =
        id === undefined ? settings.current.channels.filter(({ enabled }) => enabled) : [savedChannel(context, id)]
      return Promise.all(channels.map((channel) => test(channel, true)))
    },
  }
}
