import * as z from 'zod/mini'
import { described } from '../checks/connections'
import { flag, numberBetween } from './fields'

/** What the model is told. */
export const contextSettings = {
  enabled: flag(true),
  probeSeconds: described("How long a reading of the session's folder is reused.", numberBetween(5, 600, 30)),
  statusIntervalSeconds: described(
    'The default interval of checks. A profile cannot change it.',
    numberBetween(1, 3600, 30),
  ),
  reminderMinutes: described(
    'After this long without a message, the model gets a short summary.',
    numberBetween(1, 120, 10),
  ),
  staleMinutes: described(
    'Older readings are marked STALE. So is a check that has missed two runs.',
    numberBetween(1, 120, 10),
  ),
  watchFiles: described(
    "Files whose changes the model is told of, from the session's folder. No globs.",
    z.optional(z.array(z.string()).check(z.maxLength(200))),
  ),
  checksFile: described(
    "The name of a workspace's checks file. A profile cannot change it.",
    z._default(z.string().check(z.minLength(1)), 'runtime-checks.json'),
  ),
  sectionOrder: described(
    "The place in the system prompt. DSH's minimal preset drops every plugin's section.",
    z._default(z.number(), 21),
  ),
}
