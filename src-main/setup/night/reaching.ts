import type { ListeningView } from '#shared/api/alerts'
import type { Finding } from '#shared/api/setup'
import { alertMessages } from '#shared/messages/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import type { Language } from '#shared/messages/define'
import { doctorMessages } from '#shared/messages/doctor'
import { nightMessages } from '#shared/messages/night'
import { reword } from '#shared/wording/reword'
import type { Evening } from './evening'

const MAX_LISTED = 10
const LEVELS = { ok: 'ok', unused: 'note', unknown: 'note', retrying: 'fault', dead: 'fault' } as const
const page = 'alerts'

/** Whether a press on the phone would arrive. */
function* aboutListening(id: string, listening: ListeningView, language: Language): Generator<Finding> {
  const t = nightMessages[language]
  const { state, error, caution, meddling } = listening
  if (state !== 'listening') {
    const fix = error ? t.notListeningWhy(reword(error, language)) : t.notListeningFix
    yield { level: state === 'failing' ? 'fault' : 'note', cause: t.notListening(id), fix, page }
  } else if (caution) yield { level: 'fault', cause: t.pressesRefused(id), fix: reword(caution, language), page }
  if (meddling.length > 0) yield { level: 'fault', cause: t.meddled(id), fix: t.meddledFix, page }
}

export function* aboutChannels({ settings, app }: Evening, language: Language): Generator<Finding> {
  const [t, doctor] = [nightMessages[language], doctorMessages[language]]
  const channels = settings.channels.filter(({ enabled }) => enabled)
  if (channels.length === 0) {
    return yield {
      level: 'note',
      cause: app && !app.power ? doctor.unheard : t.noChannel,
      fix: doctor.unheardFix,
      page,
    }
  }
  for (const id of new Set(channels.map((channel) => channel.id))) {
    const seen = app?.channels.find((channel) => channel.id === id)
    const health = !seen || seen.health === 'disabled' ? 'unknown' : seen.health
    yield { level: LEVELS[health], cause: t.channels[health](id), ...(health !== 'ok' && { fix: t.channelFix, page }) }
    if (seen?.listening) yield* aboutListening(id, seen.listening, language)
  }
  if (channels.every(({ minSeverity }) => minSeverity === 'critical'))
    yield { level: 'note', cause: t.onlyCritical, fix: t.onlyCriticalFix, page }
}

export function* aboutSilences({ settings, app }: Evening, language: Language): Generator<Finding> {
  const t = nightMessages[language]
  const silenced = app?.alerts.filter(({ muted, snoozedUntil }) => muted || snoozedUntil !== null) ?? []
  for (const { title, muted } of silenced.slice(0, MAX_LISTED))
    yield { level: 'note', cause: (muted ? t.muted : t.snoozed)(title), fix: t.silencedFix, page }

  const { ignore, quietHours } = settings.alerts
  const kinds = ignore.map((kind) => alertsPageMessages[language].kinds[kind])
  if (kinds.length > 0)
    yield { level: 'note', cause: t.ignored(kinds.join(alertMessages[language].semicolon)), fix: t.ignoredFix, page }
  if (quietHours && quietHours.enabled !== false && !quietHours.except?.includes('waiting'))
    yield { level: 'note', cause: t.quiet(quietHours.from, quietHours.to), fix: t.quietFix, page: 'settings' }
}

export function aboutSleep({ settings, app }: Evening, language: Language): Finding {
  const t = nightMessages[language]
  const { keepAwake } = settings.desktop
  if (keepAwake === false)
    return { level: 'note', cause: t.awakeOff, fix: app?.power ? t.awakeOffFix : t.noDesktopFix, page: 'settings' }
  if (!app?.power) return { level: 'note', cause: t.noDesktop, fix: t.noDesktopFix }
  if (app.power === 'mains') return { level: 'ok', cause: t.awake }
  const cause = app.power === 'unknown' ? t.powerUnknown : keepAwake ? t.drains : t.onBattery
  return { level: 'note', cause, fix: t.plugInFix }
}

export function aboutHeartbeat({ settings, app }: Evening, language: Language): Finding {
  const t = nightMessages[language]
  const { error, lastOkAt } = app?.heartbeat ?? {}
  if (!settings.alerts.heartbeatUrl) return { level: 'note', cause: t.noHeartbeat, fix: t.noHeartbeatFix, page }
  if (error)
    return {
      level: 'fault',
      cause: alertMessages[language].heartbeatFailing(reword(error, language)),
      fix: t.heartbeatFix,
      page,
    }
  return lastOkAt
    ? { level: 'ok', cause: t.heartbeatOk }
    : { level: 'note', cause: t.heartbeatUnknown, fix: t.heartbeatFix, page }
}
