import { PendingRequests } from '#shared/pending-requests'
import type { PluginFrame } from '#shared/wire/link'

/** The link's socket is unreferenced, so this timer is what keeps a headless DSH waiting. */
const timeout = { ms: 60_000, error: () => new Error('Belfry did not answer') }

/** Requests to run checks that the hub has not answered yet. */
export function createCheckRuns(send: (frame: PluginFrame) => void) {
  const runs = new PendingRequests<void>()
  return {
    start: (folder: string, check: string | undefined, signal: AbortSignal) =>
      runs.start((id) => send({ type: 'run-checks', id, folder, check }), { timeout, signal }),
    settle: (id: number, error?: string) => runs.settle(id, undefined, error),
    failAll: () => runs.failAll(new Error('Belfry closed before it answered')),
  }
}
