import * as z from 'zod/mini'
import type { CheckStatus } from '../checks/status'
import type { Language } from '../messages/define'
import { MAX_PLACE_CHARS } from '../wire/dashboard'
import type { ActivityTotals, DaySpend, SessionView } from './activity'
import type { AlertView } from './alerts'
import type { ComputerView } from './computers'
import type { DeviceView } from './devices'
import { method } from './method'
import type { Finding } from './setup'
import type { RequestView } from './requests'
import { everywhere } from './whereabouts'

export const PAGES = [
  'sandbox',
  'sessions',
  'timeline',
  'checks',
  'control',
  'alerts',
  'night',
  'report',
  'settings',
] as const
export type Page = (typeof PAGES)[number]

/** The one-glance answer that the tray icon and the popup give. */
export type Overall = 'ok' | 'working' | 'waiting' | 'warning' | 'critical' | 'unknown'

export interface AppInfo {
  version: string
  computer: string
  home: string
  startedAt: number
  /** False under `belfry serve`. */
  desktop: boolean
  /** The input is simulated. */
  demo: boolean
  /** The chosen language, or with "system" that of the browser that asks. */
  language: Language
  theme: 'system' | 'light' | 'dark'
  /** The fragment of the page last used, or ''. */
  lastPlace: string
}

/**
 * What stands between a sign-in code and the token. `pin`: the person types a number that was on no command line.
 * `hold`: for an address that the person pastes. After a moment's wait it signs in, and it is void if it comes twice.
 * `none`: for a code that never leaves memory.
 */
const SIGN_IN_GUARDS = ['pin', 'hold', 'none'] as const
export type SignInGuard = (typeof SIGN_IN_GUARDS)[number]

export type SignInStage = 'new' | 'claimed' | 'over' | 'twice' | 'tooManyPins'

export interface SignInLink {
  url: string
  pin?: string
}

export interface Summary {
  overall: Overall
  /** One sentence in the user's language. */
  headline: string
  /** Everything wrong with Belfry's own set-up: broken files, a full disk, a plugin of another version. */
  problems: string[]
  /** Worth knowing, but no fault: a session that can write to Belfry's folder. */
  cautions: string[]
}

export interface StatusReport extends Summary {
  healthy: boolean
  /** The open ones, oldest first. */
  requests: RequestView[]
  checks: CheckStatus[]
  /** Absent from an app of version 0.1.0. */
  devices?: DeviceView[]
  activity: ActivityTotals
  /** Absent from an app of version 0.1.0. */
  spend?: DaySpend
  sessions: SessionView[]
  alerts: Pick<AlertView, 'id' | 'severity' | 'title' | 'raisedAt' | 'computer' | 'lost'>[]
  /** Absent from an app of version 0.1.0. The lists, the summary and `healthy` take these in; `activity` does not. */
  computers?: ComputerView[]
}

const nothing = z.object({})

export const appApi = {
  'app.info': method<AppInfo>()('user', nothing),
  /** Of every computer, unless `all` is false. */
  'app.summary': method<Summary>()('link', z.object(everywhere)),
  /** How many unexpected errors the app has caught, and plugins have reported, since the app's start. */
  'app.errors': method<{ app: number; plugin: number }>()('link', nothing),
  /** The calls since the start whose result had a form that the plugin does not know. */
  'app.unreadResults': method<{ count: number }>()('link', nothing),
  /** Whether an agent can be left alone, and what to do if not. */
  'app.night': method<Finding[]>()('link', nothing),
  'app.status': method<StatusReport>()('link', nothing),
  /** The dashboard counts as looked at while this call is open: until it is cancelled, its socket closes, or it lapses. */
  'app.watching': method()('user', nothing),
  /** Shows the desktop window, with `params` in its address. False under `belfry serve`. */
  'app.showWindow': method<{ shown: boolean }>()(
    'user',
    z.object({
      page: z.optional(z.enum(PAGES)),
      params: z.optional(
        z.partialRecord(
          z.enum(['session', 'request', 'check', 'checkOn', 'section', 'computer']),
          z.string().check(z.maxLength(200)),
        ),
      ),
    }),
  ),
  'app.rememberPlace': method()('user', z.object({ place: z.string().check(z.maxLength(MAX_PLACE_CHARS)) })),
  /** `ownPort` is one that only this run has used, so that nothing else can have left code in the browser for it. */
  'app.signInUrl': method<SignInLink>()(
    'user',
    z.object({ guard: z._default(z.enum(SIGN_IN_GUARDS), 'hold'), ownPort: z.optional(z.boolean()) }),
  ),
  /** How far the sign-in with this code has come. `claimed`: a page has brought it, and is not signed in yet. */
  'app.signInStage': method<SignInStage>()('link', z.object({ code: z.string().check(z.maxLength(200)) })),
  /** Answers before it ends, with the process to wait for. Version 0.1.0 names none. */
  'app.quit': method<{ pid: number; birth?: string } | null>()('user', nothing),
}
