import type { Topic } from '#shared/api/methods'
import { callGuarded } from '#shared/signal'
import { MINUTE, SECOND } from '#shared/time'
import { LISTS } from '#shared/wire/relay'
import type { FarFrame, ListChange, ListName } from '#shared/wire/relay'
import type { Rows, SharedSummary } from '#shared/wire/relay-rows'
import { ListFeed } from './list-feed'

/** However much changes, a list is looked over no more often than this. */
const GAP_MS: Record<Part, number> = {
  requests: 0,
  alerts: 100,
  devices: 100,
  summary: 250,
  sessions: 250,
  checks: 500,
}
/** What has only drifted is sent this often to a reader who looks, and this seldom to one who does not. */
const DRIFT_MS = { looking: SECOND, away: 5 * MINUTE }
const PART_OF: Partial<Record<Topic, Part>> = {
  app: 'summary',
  activity: 'sessions',
  alerts: 'alerts',
  checks: 'checks',
  devices: 'devices',
  requests: 'requests',
}

type Part = ListName | 'summary'
const PARTS: Part[] = [...LISTS, 'summary']

export type Reading = { [List in ListName]: () => Rows[List][] } & { summary(): SharedSummary }

/** Sends one reader this computer's own rows, and then their changes. It is silent while only readings drift. */
export function openFeed(read: Reading, send: (frame: FarFrame) => void) {
  const feeds = Object.fromEntries(LISTS.map((list) => [list, new ListFeed(list)])) as Record<
    ListName,
    ListFeed<ListName>
  >
  const dueAt = new Map<Part, number>()
  const lookedOverAt = new Map<Part, number>()
  const sentAt = new Map<Part, number>()
  const looked = new Set<Part>()
  let sentSummary = { gist: '', json: '' }
  let timer: NodeJS.Timeout | undefined

  function nextSummary(withDrift: boolean): SharedSummary | undefined {
    const summary = read.summary()
    const json = JSON.stringify(summary)
    // A fault's headline quotes its reading. Another fault comes with a change of a list.
    const quotesReading = summary.overall === 'warning' || summary.overall === 'critical'
    const gist = quotesReading ? JSON.stringify({ ...summary, headline: '' }) : json
    if (withDrift ? json === sentSummary.json : gist === sentSummary.gist) return undefined
    sentSummary = { gist, json }
    return summary
  }

  function plan(part: Part, at: number) {
    dueAt.set(part, Math.min(at, dueAt.get(part) ?? Infinity))
  }

  function arm() {
    clearTimeout(timer)
    if (dueAt.size === 0) return
    const wait = Math.min(...dueAt.values()) - performance.now()
    const isDue = (part: Part) => (dueAt.get(part) ?? Infinity) <= performance.now() + 1
    const run = () => flush(PARTS.filter(isDue))
    if (wait <= 0) run()
    else timer = setTimeout(callGuarded, wait, 'telling another computer', run, undefined).unref()
  }

  function flush(parts: Part[], isAsked = false) {
    const now = performance.now()
    const driftAt = (part: Part) => (sentAt.get(part) ?? -Infinity) + DRIFT_MS[looked.has(part) ? 'looking' : 'away']
    const withDrift = (part: Part) => isAsked || driftAt(part) <= now + 1
    const lists: Record<string, ListChange> = {}
    for (const list of LISTS.filter((one) => parts.includes(one))) {
      const change = feeds[list].next(read[list](), withDrift(list))
      if (change) lists[list] = change
    }
    const hasLists = Object.keys(lists).length > 0
    const summary = hasLists || parts.includes('summary') ? nextSummary(hasLists || withDrift('summary')) : undefined
    for (const part of parts) {
      dueAt.delete(part)
      lookedOverAt.set(part, now)
      if (part === 'summary' ? summary : lists[part]) {
        sentAt.set(part, now)
        looked.delete(part)
      } else if (!withDrift(part)) plan(part, driftAt(part))
    }
    if (hasLists || summary) send({ type: 'view', lists, summary })
    arm()
  }

  function changed(parts: Part[]) {
    for (const part of parts) plan(part, (lookedOverAt.get(part) ?? -Infinity) + GAP_MS[part])
    arm()
  }

  return {
    /** Sends at once whatever is different. */
    catchUp: (parts: Part[] = PARTS) => flush(parts, true),
    onTopics: (topics: Topic[]) =>
      changed(topics.includes('settings') ? PARTS : topics.flatMap((topic) => PART_OF[topic] ?? [])),
    look(lists: ListName[]) {
      for (const list of lists) looked.add(list)
      changed(lists)
    },
    close() {
      dueAt.clear()
      clearTimeout(timer)
    },
  }
}
