import { networkInterfaces } from 'node:os'
import type { SessionView } from '#shared/api/activity'
import type { DeviceAlarm } from '#shared/api/devices'
import type { Subscribe } from '#shared/signal'
import type { ToldNotice } from '#shared/wire/relay'
import type { Activity } from '../activity'
import type { Channels } from '../channels'
import type { Checks } from '../checks'
import type { History } from '../history'
import type { LinkServer } from '../hub/link'
import type { CoreContext } from '../kernel/context'
import type { World } from './moment'

const NETWORK_FRESH_MS = 2000

export interface AlertSources {
  activity: Pick<Activity, 'onEvents' | 'onSessionLost' | 'sessions' | 'session' | 'projectName' | 'today'>
  checks: Pick<Checks, 'list' | 'problems' | 'onResult' | 'onChange' | 'onRemoved' | 'onRenamed' | 'onProblems'>
  channels: Channels
  devices?: { alarms(): DeviceAlarm[]; onChange: Subscribe; acknowledge(id: string): void }
  computers?: {
    standing: NonNullable<World['computers']>
    viewers: { list: NonNullable<World['viewers']> }
    rows(list: 'sessions'): SessionView[]
    told(computer: string, notices: ToldNotice[], channel: string): void
    onNews: Subscribe
  }
  history: Pick<History, 'recordAlert'>
  link: Pick<LinkServer, 'command'>
  /** The report of an absence, as a toast. */
  sumUp(from: number): Promise<{ title: string; lines: string[] }>
  /** Of the part that holds the agents' requests. */
  requests: { openIn: World['requestIn']; answerTo: World['answerTo'] }
}

export function worldOf(
  context: CoreContext,
  { activity, checks, channels, computers, devices, requests }: AlertSources,
): World {
  const { settings, desktop, isWatched } = context
  let network = { at: -Infinity, online: true }
  return {
    settings: () => settings.current.alerts,
    channels: () => channels.list(),
    listening: () => channels.listening.list(),
    hasDesktop: desktop !== undefined,
    presence: () => ({
      watching: isWatched(),
      unwatchedSince: context.unwatchedSince?.(),
      desktop: desktop ? { idleMs: desktop.idleSeconds() * 1000, locked: desktop.isLocked() } : null,
    }),
    checks: () => checks.list(),
    deviceAlarms: devices?.alarms,
    computers: computers?.standing,
    viewers: computers?.viewers.list,
    problems: () => [...settings.problems, ...channels.mistakes(), ...checks.problems()],
    sessions: () => activity.sessions(),
    session: (id) => activity.session(id),
    requestIn: requests.openIn,
    answerTo: requests.answerTo,
    projectName: activity.projectName,
    today: () => activity.today(),
    isOnline() {
      // Listing the interfaces takes milliseconds on Windows, and every failing remote check asks.
      if (performance.now() - network.at > NETWORK_FRESH_MS) {
        const addresses = Object.values(networkInterfaces()).flat()
        network = { at: performance.now(), online: addresses.some((address) => address && !address.internal) }
      }
      return network.online
    },
  }
}
