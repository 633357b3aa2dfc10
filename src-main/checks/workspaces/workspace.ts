import { isDeepStrictEqual } from 'node:util'
import { hasUntrusted } from '#shared/checks/trust'
import { messageOf } from '#shared/errors'
import { onFileSaved } from '#shared/node/live-file'
import { reportCaught } from '#shared/signal'
import { compare } from './compare'
import type { ReviewOptions } from './compare'
import { stampOf } from './named-files'
import { reviewWorkspace } from './review'
import type { Place, Review } from './review'
import type { TrustedWorkspace } from './trust-file'

/** Named files are not watched. A check that waits because of one looks again this often, as it may be put back. */
const RECHECK_MS = 5000

export interface Workspace {
  readonly place: Place
  record: TrustedWorkspace | undefined
  /** Undefined until the first has been made. */
  readonly review: Review | undefined
  /** Resolves with a review that began after the call. */
  refresh(): Promise<Review>
  /** Someone is looking. Nothing watches the scripts of a check that is not trusted, so they may have changed. */
  refreshIfWaiting(): void
  /** Compares a check's files with what was trusted, and suspends it if they differ. */
  stillTrusted(id: string, definition: unknown): Promise<boolean>
  close(): void
}

const failedReview = (place: Place, error: unknown): Review => ({
  view: { ...place, digest: '', codeDigest: '', checks: [], files: [] },
  shown: [],
  plans: [],
  problems: [{ file: place.file, message: messageOf(error) }],
})

/** Follows one workspace's file. `onReview` hears only of reviews that differ from the one before. */
export function openWorkspace(
  place: Place,
  options: () => ReviewOptions,
  onReview: (review: Review) => void,
): Workspace {
  let review: Review | undefined
  let latest: Promise<unknown> = Promise.resolve()
  let queued: Promise<Review> | undefined
  let recheck: NodeJS.Timeout | undefined
  let reviewedStamp: string | undefined
  let lookedAt = -Infinity
  let closed = false

  async function reviewNow(): Promise<Review> {
    queued = undefined
    const stamp = await stampOf(place.file)
    const next = await reviewWorkspace(place, workspace.record, options()).catch((error) => failedReview(place, error))
    if (closed) return next
    reviewedStamp = stamp
    clearTimeout(recheck)
    const waitsOnFiles = next.view.checks.some((check) => check.trust === 'changed' && !check.trustedDefinition)
    if (waitsOnFiles) recheck = setTimeout(refresh, RECHECK_MS)
    if (!isDeepStrictEqual(next, review)) onReview((review = next))
    return next
  }

  function refresh(): Promise<Review> {
    if (!queued) {
      queued = latest.then(reviewNow)
      latest = queued.catch((error: unknown) => reportCaught('reviewing a workspace', error))
    }
    return queued
  }

  const stopWatching = onFileSaved(place.file, refresh)
  const workspace: Workspace = {
    place,
    record: undefined,
    get review() {
      return review
    },
    refresh,
    refreshIfWaiting() {
      if (performance.now() - lookedAt < RECHECK_MS || !review || !hasUntrusted(review.view)) return
      lookedAt = performance.now()
      void refresh()
    },
    async stillTrusted(id, definition) {
      const trusted = workspace.record?.checks.find((check) => check.id === id)
      if (!trusted || !isDeepStrictEqual(trusted.definition, definition)) return false
      // A run must not slip in between a save and the watcher noticing it.
      if ((await stampOf(place.file)) !== reviewedStamp) await refresh()
      const isTrusted = () => review?.view.checks.some((check) => check.id === id && check.trust === 'trusted') ?? false
      if (!isTrusted()) return false
      const { now } = await compare(trusted, trusted, { ...place, data: workspace.record?.data ?? [] }, options())
      if (!isDeepStrictEqual(now, review?.shown.find((check) => check.id === id)?.files)) await refresh()
      return isTrusted()
    },
    close() {
      closed = true
      clearTimeout(recheck)
      stopWatching()
    },
  }
  return workspace
}
