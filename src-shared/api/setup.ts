import * as z from 'zod/mini'
import { path } from '../wire/fields'
import type { Page } from './app'
import { method } from './method'

export interface Profile {
  name: string
  /** The version of Belfry's plugin in it, or null when it has none. */
  plugin: string | null
  /** The file that keeps DSH from loading that plugin, if one does. */
  switchedOffIn: string | null
  /** Which of the three plugins that Belfry replaces it has. */
  earlier: string[]
}

/** What is on this computer of DSH. */
export interface Installation {
  dshVersion: string | null
  hasPnpm: boolean
  /** Those that exist and that `dsh plugin` can change, and the two that DSH makes on first use. */
  profiles: Profile[]
  /** It exists only with DSH's own desktop app, which alone can change it. */
  desktopProfile: Profile | null
}

export interface Finding {
  /** A `note` is worth knowing; a `fault` keeps Belfry from doing its job. */
  level: 'ok' | 'note' | 'fault'
  cause: string
  fix?: string
  /** Where it is put right. */
  page?: Page
}

/** What importing from the three earlier plugins would add. Nothing that Belfry already has is replaced. */
export interface ImportPlan {
  /** The earlier checks file, if one was found. */
  checksFile: string | null
  /** Each as it will be written, with secrets masked. */
  checks: string[]
  settings: string[]
  rules: string[]
  /** What is left out, and why. */
  notes: string[]
  /** Names exactly this plan, so that what is applied is what was shown. */
  digest: string
}

/** Where DSH was started from, which the earlier plugin's relative paths depend on. */
const source = { folder: z.optional(path) }

export const setupApi = {
  'setup.inspect': method<Installation>()('user', z.object({})),
  'setup.installPlugin': method()('user', z.object({ profiles: z.array(z.string()), watchOnly: z.boolean() })),
  /** Puts the plugin where DSH's desktop app can take it from. */
  'setup.exportPlugin': method<{ folder: string }>()('user', z.object({})),
  'setup.planImport': method<ImportPlan>()('user', z.object(source)),
  'setup.import': method()('user', z.object({ ...source, digest: z.string() })),
  'setup.testToast': method()('user', z.object({})),
}
