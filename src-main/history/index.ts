import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { StopAttempt } from '#shared/api/devices'
import type { historyApi, Paged } from '#shared/api/history'
import type { Handlers } from '#shared/api/method'
import type { CheckStatus } from '#shared/checks/status'
import { historyMessages } from '#shared/messages/history'
import { BUILT_IN_PRICES } from '../model/built-in-prices'
import type { CoreContext } from '../kernel/context'
import { CheckBuffer } from './check-buffer'
import { CALL_COLUMNS, CHECK_COLUMNS, exportPage } from './export'
import type { CallQuery } from './queries/calls'
import { startWorker, Storage } from './storage'

const TICK_MS = 10_000
/** The longest that a result waits in this thread, where a kill would lose it. A change of state does not wait. */
const STORE_RUNS_MS = 4000
/** Results can come hundreds a second, and every notice has each open page ask again. */
const TELL_OF_CHECKS_MS = 1000
const EXPORT_PAGE_CALLS = 1000

export type History = ReturnType<typeof openHistory>

/** Reads on until there are `least` items. Between two reads the worker is free, and the caller may cancel. */
async function gather<Item>(
  read: (cursor: string | undefined, found: number) => Promise<Paged<Item>>,
  { cursor, least, signal }: { cursor?: string; least: number; signal: AbortSignal },
): Promise<Paged<Item>> {
  const items: Item[] = []
  for (;;) {
    signal.throwIfAborted()
    const { items: more, next } = await read(cursor, items.length)
    items.push(...more)
    if (next === null || items.length >= least) return { items, next }
    cursor = next
  }
}

export function openHistory(context: CoreContext, startThread = startWorker) {
  const { settings, paths, clock } = context
  const storage = new Storage(context, startThread)
  const buffer = new CheckBuffer()
  let liveSession: (id: string) => SessionView | undefined = () => undefined
  let isUnproven: (session: string) => boolean = () => false
  let storing: { ms: number; timer: NodeJS.Timeout } | undefined

  /** A failure shows in `problems`. */
  function tick() {
    clearTimeout(storing?.timer)
    storing = undefined
    storage.send({ op: 'tick', checks: buffer.take(), limits: settings.current.history }).catch(() => {})
  }
  function storeWithin(ms: number) {
    if (storing && storing.ms <= ms) return
    clearTimeout(storing?.timer)
    storing = { ms, timer: setTimeout(tick, ms).unref() }
  }
  const timer = setInterval(tick, TICK_MS).unref()
  tick()

  const stopFollowing = settings.onChange(() => {
    tick()
    telling ??= setTimeout(tellOfChecks, TELL_OF_CHECKS_MS).unref()
  })

  let telling: NodeJS.Timeout | undefined
  function tellOfChecks() {
    telling = undefined
    context.changed('history')
  }

  /** For a query that reads check results: those still in this thread go first. */
  const askAfterTick: Storage['ask'] = (name, params) => {
    tick()
    return storage.ask(name, params)
  }

  const calls = (query: CallQuery, signal: AbortSignal) =>
    gather((cursor, found) => storage.ask('calls', { ...query, cursor, limit: query.limit - found }), {
      cursor: query.cursor,
      least: query.limit,
      signal,
    })

  return {
    /** Batched and never throwing, like `recordAlert`. */
    recordCheck(result: CheckStatus) {
      const news = buffer.add(result, clock.now())
      if (!news) return
      storeWithin(news === 'state' ? 0 : STORE_RUNS_MS)
      telling ??= setTimeout(tellOfChecks, TELL_OF_CHECKS_MS).unref()
    },
    /** The results so far go on under the new key. */
    renameCheck(from: string, to: string) {
      tick()
      storage.write({ kind: 'check-renamed', from, to })
      context.changed('history')
    },
    /** Adds the alert or updates it. */
    recordAlert(alert: AlertView) {
      storage.write({ kind: 'alert', alert, unproven: alert.session !== null && isUnproven(alert.session) })
      context.changed('history')
    },
    recordStop(attempt: StopAttempt, unproven: boolean) {
      storage.write({ kind: 'stop-attempt', attempt, unproven })
      context.changed('history')
    },
    /** Ends those that the alert engine has forgotten, as when its file was lost. Nothing else would. */
    closeAlertsBut: (ids: string[]) => storage.write({ kind: 'open-alerts', ids, at: clock.now() }),
    /** Marks a past span as watched, so that its charts show quiet instead of a gap. */
    noteWatched: (from: number, to: number) => storage.write({ kind: 'awake', from, to }),
    storage,
    /** Lists of sessions show the live view of each that has one. */
    showLive: (find: typeof liveSession) => void (liveSession = find),
    /** The alerts of a session whose plugin has no spool count toward that plugin's quota. */
    doubt: (test: typeof isUnproven) => void (isUnproven = test),
    problems() {
      const { trouble, setAsideAs } = storage
      const text = historyMessages[settings.language]
      const problems = setAsideAs ? [text.setAside(setAsideAs)] : []
      if (storage.wasLost) problems.push(text.lost(paths.history))
      if (storage.overQuota) problems.push(text.overQuota(paths.spool))
      if (trouble?.kind === 'full' || trouble?.kind === 'newer') problems.push(text[trouble.kind](paths.history))
      else if (trouble) problems.push(text.failed(paths.history, trouble.reason))
      return problems
    },
    handlers: {
      async 'history.sessions'(query) {
        const { items, next } = await storage.ask('sessions', { ...query, prices: settings.current.prices })
        return { items: items.map((stored) => ({ ...stored, ...liveSession(stored.id) })), next }
      },
      'history.session': ({ id }) => liveSession(id) ?? storage.ask('session', { id, prices: settings.current.prices }),
      'history.calls': (query, { signal }) => calls(query, signal),
      'history.cost': ({ days }) => storage.ask('cost', { days, prices: settings.current.prices }),
      'history.timeline': (query) => askAfterTick('timeline', query),
      'history.checks': (query) => askAfterTick('checks', query),
      'history.control': (query) => storage.ask('control', query),
      'history.moments': (query) => storage.ask('moments', query),
      'history.alerts': (query) => storage.ask('alerts', query),
      'history.exportCalls': async (query, { signal }) =>
        exportPage(await calls({ ...query, limit: EXPORT_PAGE_CALLS }, signal), CALL_COLUMNS, query),
      async 'history.exportChecks'(query, { signal }) {
        const read = (cursor?: string) => askAfterTick('checkResults', { ...query, cursor })
        return exportPage(await gather(read, { cursor: query.cursor, least: 1, signal }), CHECK_COLUMNS, query)
      },
      'history.info': async () => ({
        ...(await storage.ask('info', undefined)),
        file: paths.history,
        builtInPrices: BUILT_IN_PRICES,
      }),
    } satisfies Handlers<typeof historyApi>,
    async close() {
      clearInterval(timer)
      stopFollowing()
      tick()
      await storage.close()
    },
  }
}
