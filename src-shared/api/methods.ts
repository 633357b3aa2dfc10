import type * as z from 'zod/mini'
import { activityApi } from './activity'
import { agentsApi } from './agents'
import { alertsApi } from './alerts'
import { appApi } from './app'
import { checksApi } from './checks'
import { computersApi } from './computers'
import { devicesApi } from './devices'
import { historyApi } from './history'
import { interlocksApi } from './interlocks'
import type { ResultOf } from './method'
import { phoneApi } from './phone'
import { reportApi } from './report'
import { requestsApi } from './requests'
import { settingsApi } from './settings'
import { setupApi } from './setup'

/** Every method of the hub, named `topic.verb`. The dashboard and the command line call the same ones. */
export const api = {
  ...appApi,
  ...activityApi,
  ...agentsApi,
  ...alertsApi,
  ...checksApi,
  ...computersApi,
  ...devicesApi,
  ...historyApi,
  ...interlocksApi,
  ...phoneApi,
  ...reportApi,
  ...requestsApi,
  ...settingsApi,
  ...setupApi,
}

export type Api = typeof api
export type MethodName = keyof Api
export type Params<Name extends MethodName> = z.input<Api[Name]['params']>
export type Result<Name extends MethodName> = ResultOf<Api[Name]>

/** The hub says which topics changed, and a dashboard asks again for what it shows of them. */
export type Topic =
  | 'app'
  | 'activity'
  | 'agents'
  | 'alerts'
  | 'checks'
  | 'computers'
  | 'devices'
  | 'history'
  | 'requests'
  | 'settings'
  | 'setup'
