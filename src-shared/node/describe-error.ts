import { inspect } from 'node:util'

/** Anything that was thrown, with its stack. It is not masked yet. */
export function describeError(error: unknown): string {
  try {
    // Not its other fields, which may hold a whole request with its credentials.
    return error instanceof Error ? String(error.stack ?? error) : inspect(error, { depth: 0 })
  } catch {
    return 'something that cannot be shown'
  }
}
