import { hostname } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { appApi, SignInLink, SignInStage } from '#shared/api/app'
import type { Handlers } from '#shared/api/method'
import type { settingsApi } from '#shared/api/settings'
import { birthOf } from '#shared/node/spool-owner'
import { VERSION } from '#shared/version'
import type { CoreContext } from '../kernel/context'
import { onlyShowsOthers } from '../setup/profiles-folder'
import { editPrice } from './edit-price'
import { withStopMasked } from './interlock-editing'
import { openLastPlace } from './last-place'
import type { Services } from './services'
import type { LinkWish } from './sign-in-links'
import { reportStatus, summarize } from './status'
import type { Viewers } from '../kernel/viewers'

/** Just after a start, a status should include what happened while the app was closed. */
const MAX_WAIT_FOR_SPOOLS_MS = 3000

interface AppControls {
  demo: boolean
  viewers: Viewers
  signInLink(wish: LinkWish): Promise<SignInLink>
  signInStage(code: string): SignInStage
  quit(): void
}

export function appHandlers(context: CoreContext, services: Services, app: AppControls): Handlers<typeof appApi> {
  const { paths, settings, desktop } = context
  const lastPlace = openLastPlace(context)
  const startedAt = Date.now()
  const caughtUp = Promise.race([services.link.drained, delay(MAX_WAIT_FOR_SPOOLS_MS, undefined, { ref: false })])
  return {
    'app.info': (_params, { language }) => ({
      version: VERSION,
      computer: hostname(),
      home: paths.home,
      startedAt,
      desktop: desktop !== undefined,
      demo: app.demo,
      language,
      theme: settings.current.theme,
      lastPlace: lastPlace.get(),
    }),
    'app.summary': (_params, { language }) => summarize(context, services, language),
    'app.errors': () => caughtUp.then(() => ({ app: context.log.caughtCount(), plugin: services.pluginErrors() })),
    'app.unreadResults': () => caughtUp.then(() => ({ count: services.unreadResults() })),
    'app.night': async (_params, caller) => (await import('./night')).reviewNight(context, services, caller),
    'app.status': (_params, { language }) => caughtUp.then(() => reportStatus(context, services, language)),
    'app.watching': (_params, { signal }) => app.viewers.look(signal),
    'app.showWindow'({ page, params }) {
      desktop?.showWindow(page, params)
      return { shown: desktop !== undefined }
    },
    'app.rememberPlace': ({ place }) => lastPlace.set(place),
    'app.signInUrl': app.signInLink,
    'app.signInStage': ({ code }) => app.signInStage(code),
    'app.quit'() {
      // After the reply has left.
      setImmediate(app.quit)
      return { pid: process.pid, birth: birthOf(process.pid) }
    },
  }
}

export function settingsHandlers(context: CoreContext): Handlers<typeof settingsApi> {
  const { paths, settings } = context
  return {
    'settings.get'() {
      const { channels: _channels, computers: _computers, ...shown } = settings.current
      const plugin = { ...shown.plugin, feedforward: shown.plugin.feedforward.map(withStopMasked) }
      return {
        file: paths.config,
        settings: { ...shown, plugin },
        problems: settings.problems,
        onlyShowsOthers: onlyShowsOthers(settings.current),
      }
    },
    'settings.edit': ({ edits }) => settings.edit(edits),
    'settings.editPrice': (draft) => editPrice(context, draft),
  }
}
