import type { Topic } from '#shared/api/methods'
import type { Subscribe } from '#shared/signal'
import { reword } from '#shared/wording/reword'
import type { OwnSide } from '../computers/far/viewer'
import type { Dispatch } from '../hub/dispatch'
import type { CoreContext } from '../kernel/context'
import { wordChecks, wordDevices } from './in-language'
import type { Services } from './services'
import { isHealthy, summarize } from './status'

/** What another computer gets of this one. `dispatch` must be one that passes nothing on. */
export const ownSide = (
  context: CoreContext,
  services: Services,
  dispatch: Dispatch,
  onChanges: Subscribe<Topic[]>,
): OwnSide => ({
  read: {
    requests: (language) => services.requests.list(language),
    alerts: (language, viewer) => services.alerts.sharedWith(viewer, language),
    devices: (language) => wordDevices(services.devices.list(), language),
    sessions: () => services.activity.sessions(),
    checks: (language) => wordChecks(services.checks.details(), language),
  },
  summary(language) {
    const summary = summarize(context, services, language)
    return {
      ...summary,
      problems: summary.problems.map((text) => reword(text, language)),
      healthy: isHealthy(services),
    }
  },
  dispatch,
  onChanges,
  told: services.alerts.toldElsewhere,
})
