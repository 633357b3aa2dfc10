import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { Summary } from '#shared/api/app'
import type { DeviceView } from '#shared/api/devices'
import type { MethodName, Params, Result } from '#shared/api/methods'
import type { RequestView } from '#shared/api/requests'
import { rootOf } from '../../model/tree'

/** The hub's API, with the person's rights. It is all that a phone can see or do. */
export type Call = <Name extends MethodName>(method: Name, params: Params<Name>) => Promise<Result<Name>>

export interface Situation {
  summary: Summary
  requests: RequestView[]
  sessions: SessionView[]
  devices: DeviceView[]
  alerts: AlertView[]
  /** Those that sessions have worked in, which a project's name must tell apart. */
  folders: string[]
}

export async function readSituation(call: Call): Promise<Situation> {
  const [summary, requests, sessions, devices, alerts, folders] = await Promise.all([
    call('app.summary', {}),
    call('requests.list', {}),
    call('activity.sessions', {}),
    call('devices.list', {}),
    call('alerts.open', {}),
    call('activity.folders', {}),
  ])
  return { summary, requests, sessions, devices, alerts, folders }
}

/** The session that the person started, of which this may be a subagent. */
export function topSession({ sessions }: Situation, id: string | null): SessionView | undefined {
  const find = (wanted: string | null) => sessions.find((session) => session.id === wanted)
  const session = find(id)
  return session && rootOf(session, find)
}

export const openRequestsOf = (situation: Situation, sessions: string[]): RequestView[] =>
  situation.requests.filter(
    ({ ending, session }) => !ending && sessions.includes(topSession(situation, session)?.id ?? session),
  )
