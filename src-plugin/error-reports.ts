import { describeError } from '#shared/node/describe-error'
import { excerpt } from '#shared/redact'
import type { Link } from './services'

const MAX_ERROR_CHARS = 400
const MAX_DISTINCT_PER_PLACE = 10
const REPEATS_MS = 10_000

/** Tells the app what the plugin caught: each distinct error at once, and after that only how often. */
export function createErrorReports(link: Pick<Link, 'report'>) {
  const places = new Map<string, { told: Set<string>; repeats: number }>()
  let timer: NodeJS.Timeout | undefined

  function sendRepeats() {
    clearTimeout(timer)
    timer = undefined
    for (const [where, place] of places) {
      const count = place.repeats
      place.repeats = 0
      if (count > 0) link.report({ type: 'caught', at: Date.now(), where, count })
    }
  }

  function caught(where: string, thrown: unknown) {
    const place = places.get(where) ?? { told: new Set<string>(), repeats: 0 }
    places.set(where, place)
    const text = describeError(thrown)
    // Its first line, whatever numbers are in it.
    const kind = text.replace(/\n[^]*|\d+/g, '').slice(0, MAX_ERROR_CHARS)
    if (place.told.has(kind) || place.told.size >= MAX_DISTINCT_PER_PLACE) {
      place.repeats++
      timer ??= setTimeout(sendRepeats, REPEATS_MS).unref()
      return
    }
    place.told.add(kind)
    link.report({ type: 'caught', at: Date.now(), where, count: 1, error: excerpt(text, MAX_ERROR_CHARS) })
  }

  return { caught, sendRepeats }
}
