import { formatProblem, isAbout } from '#shared/input/problem'
import { startActivity } from '../activity'
import { startAlerts } from '../alerts'
import { reachOf } from '../alerts/reach'
import { startChannels } from '../channels'
import { startChecks } from '../checks'
import { placeOf } from '../checks/workspaces/review'
import { startComputers } from '../computers'
import { startDevices } from '../devices'
import { openHistory } from '../history'
import { startLinkServer } from '../hub/link'
import type { CoreContext } from '../kernel/context'
import { startReports } from '../report'
import { startRequests } from '../requests'
import { startPhone } from '../requests/phone'
import { countUnreadResults, logPluginErrors } from './plugin-errors'
import { readAlert } from './read-alert'
import { recordChecks } from './record-checks'

export type Services = Awaited<ReturnType<typeof startServices>>

/** Starts the parts of the core and joins them up. */
export async function startServices(context: CoreContext) {
  const history = openHistory(context)
  const activity = await startActivity(context, history)
  const checks = startChecks(context)
  const link = startLinkServer(context, activity, {
    ...checks,
    openWorkspace(folder, checksFile) {
      checks.noteWorkspace(folder, checksFile)
      return placeOf(folder, checksFile).folder
    },
  })
  const requests = startRequests(context, { activity, link })
  const devices = startDevices(context, { activity, checks, history, link })
  const channels = startChannels(context)
  const phone = startPhone(context, channels)
  const reports = startReports(context, { history, channels, readAlert })
  const computers = startComputers(context, {
    reach: () => reachOf({ channels: channels.list, listening: channels.listening.list }),
    onReach: channels.listening.onChange,
  })
  const alerts = startAlerts(context, {
    activity,
    checks,
    computers,
    channels: { ...channels, send: phone.send },
    devices,
    history,
    link,
    requests,
    sumUp: reports.sumUp,
  })

  history.closeAlertsBut(alerts.open().map(({ id }) => id))
  recordChecks(checks, history)
  activity.onEvents((events) => {
    for (const event of events) if (event.type === 'session') checks.noteWorkspace(event.cwd, event.checksFile)
  })

  return {
    history,
    activity,
    checks,
    link,
    requests,
    phone,
    reports,
    alerts,
    computers,
    devices,
    pluginErrors: logPluginErrors(activity, context.log),
    unreadResults: countUnreadResults(activity),
    problems(): string[] {
      const mistakes = [...context.settings.problems, ...checks.problems()]
      const others = [history, activity, devices, link, alerts, channels, reports].flatMap((part) => part.problems())
      // The plugin reads the settings too.
      const news = others.filter((text) => !mistakes.some((mistake) => isAbout(text, mistake)))
      return [...new Set([...mistakes.map(formatProblem), ...news])]
    },
    async close() {
      await devices.close()
      await Promise.all([alerts.close(), reports.close()])
      await phone.close()
      channels.close()
      requests.close()
      await Promise.all([link.close(), checks.close()])
      activity.close()
      await history.close()
      // Last, so that the others hear which of their alerts went out.
      computers.close()
    },
  }
}
