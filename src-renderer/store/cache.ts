import { notifyManager, QueryClient } from '@tanstack/react-query'
import type { QueryState } from '@tanstack/react-query'
import type { MethodName, Params, Topic } from '#shared/api/methods'
import { NotConnected } from './connection'
import type { Connection } from './connection'

export interface Pace {
  /** What to follow in place of the method's own topic. An empty list asks once. */
  topics?: Topic[]
  /** The least time between the starts of two requests. Users of one query share the fastest pace among them. */
  throttleMs?: number
  /** Asks again after this long even if nothing has changed, for answers that depend on the time. */
  pollMs?: number
}

export interface Demand extends Pace {
  /** False asks nothing. */
  enabled: boolean
  /** Asks for a first answer and no more. */
  resting: boolean
}

/** As much of the library's `Query` as pacing reads. */
interface Cached {
  state: Pick<QueryState, 'fetchStatus'>
  isFetched(): boolean
}

const DEFAULT_THROTTLE_MS = 40

/** The library's own mark will not do: an answer clears it, even one that was read before the change. */
const lastRequests = new WeakMap<Cached, { startedAt: number; changedSince: Set<Topic> }>()

// The default is a timer, which a hidden window holds back for up to a second.
notifyManager.setScheduler(queueMicrotask)

/** A query's key, which ends with the computer that is asked, unless that is this one. */
export const keyFor = (computer: string | null, ...key: [MethodName, object, ...number[]]): unknown[] =>
  computer === null ? key : [...key, computer]

/** The page's one cache of the hub's answers. A query's key starts with its method and parameters. */
export function createCache({ call, onChanged }: Pick<Connection, 'call' | 'onChanged'>): QueryClient {
  // The hub is on loopback, so it is there whatever the browser thinks of the network.
  const always = { networkMode: 'always', retry: false } as const
  const client = new QueryClient({
    defaultOptions: {
      queries: {
        ...always,
        // An answer goes with its last user. That bounds the cache, and no form opens on an outdated value.
        gcTime: 0,
        refetchOnWindowFocus: false,
        async queryFn({ queryKey, pageParam, signal }) {
          const [method, params] = queryKey as [MethodName, object]
          const computer = queryKey.slice(2).find((part) => typeof part === 'string')
          try {
            return await call(
              method,
              (pageParam ? { ...params, cursor: pageParam } : params) as Params<MethodName>,
              signal,
              computer,
            )
          } catch (error) {
            // The banner tells of this. The query keeps what it had, and asks again once the hub is back.
            if (error instanceof NotConnected) void client.cancelQueries({ queryKey, exact: true })
            throw error
          }
        },
      },
      // The library looks this often at an action that outlives its button, so it must not be 0.
      mutations: { ...always, gcTime: 1000 },
    },
  })

  const cache = client.getQueryCache()
  cache.subscribe((event) => {
    const { query } = event
    if (event.type === 'updated' && event.action.type === 'fetch') {
      lastRequests.set(query, { startedAt: performance.now(), changedSince: new Set() })
    } else if (event.type === 'observerOptionsUpdated' || event.type === 'observerRemoved') {
      // By itself the library cancels only when the last user has gone, not when those that remain are resting.
      if (query.state.fetchStatus === 'fetching' && !query.isActive()) void query.cancel({ revert: true })
    }
  })

  onChanged((topics) => {
    for (const query of cache.getAll()) {
      const changed = lastRequests.get(query)?.changedSince
      if (!changed || topics.every((topic) => changed.has(topic))) continue
      for (const topic of topics) changed.add(topic)
      // Each user now works out its `refetchInterval` again. `invalidateQueries` would start a slow request over.
      query.setState({ isInvalidated: true })
    }
  })
  return client
}

/** The options by which one user keeps a query current. Requests never overlap, and a change during one causes one more. */
export function keptCurrent(method: MethodName, demand: Demand) {
  const { topics = [method.split('.')[0] as Topic], throttleMs = DEFAULT_THROTTLE_MS, pollMs } = demand
  return {
    enabled: (query: Cached) => demand.enabled && !(demand.resting && query.isFetched()),
    refetchInterval(query: Cached) {
      const last = lastRequests.get(query)
      if (!last || query.state.fetchStatus !== 'idle') return false
      const gapMs = topics.some((topic) => last.changedSince.has(topic))
        ? Math.min(throttleMs, pollMs ?? Infinity)
        : pollMs
      return gapMs !== undefined && Math.max(1, Math.ceil(last.startedAt + gapMs - performance.now()))
    },
  }
}
