import { setTimeout as delay } from 'node:timers/promises'
import type { Caller } from '#shared/api/method'
import type { Finding } from '#shared/api/setup'
import { reword } from '#shared/wording/reword'
import type { CoreContext } from '../kernel/context'
import { aboutPlugin, withoutRepeats } from '../setup/diagnose'
import { nightFindings } from '../setup/night'
import { readPower } from '../setup/night/power'
import { listProfiles } from '../setup/profiles'
import { onlyShowsOthers } from '../setup/profiles-folder'
import type { Services } from './services'

/** Just after a start, checks get this long for their first reading. */
const FIRST_READING_MS = 5000

export async function reviewNight(
  { settings, desktop }: CoreContext,
  services: Services,
  caller: Caller,
): Promise<Finding[]> {
  const { checks, alerts, devices } = services
  const { language } = caller
  const pending = checks.statuses().flatMap(({ key, cause }) => (cause === 'pending' ? key : []))
  const [power, brokenStops] = await Promise.all([
    desktop && readPower(),
    devices.rehearse(),
    Promise.race([checks.run(pending), delay(FIRST_READING_MS, undefined, { ref: false })]),
  ])
  const { channels, heartbeat } = await alerts.handlers['alerts.delivery']({}, caller)
  const evening = {
    settings: settings.current,
    checks: checks.statuses(),
    unstopped: devices.list().flatMap(({ id, state }) => (state === 'stopping' || state === 'notStopped' ? id : [])),
    app: {
      channels,
      heartbeat,
      alerts: alerts.open(language),
      computers: services.computers.list(language),
      power,
      brokenStops,
    },
  }
  const profiles = onlyShowsOthers(settings.current) ? [] : listProfiles()
  return withoutRepeats([
    ...[...aboutPlugin(profiles, language)].filter(({ level }) => level === 'fault'),
    ...nightFindings(evening, language),
    ...services.problems().map((problem): Finding => ({ level: 'fault', cause: reword(problem, language) })),
  ])
}
