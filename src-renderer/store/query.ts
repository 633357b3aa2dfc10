import { keepPreviousData, useInfiniteQuery, useQueries, useQuery as useCachedQuery } from '@tanstack/react-query'
import type { UseQueryResult } from '@tanstack/react-query'
import { useEffect, useMemo, useState } from 'react'
import type { Paged } from '#shared/api/history'
import type { MethodName, Params, Result } from '#shared/api/methods'
import { keptCurrent, keyFor } from './cache'
import type { Pace } from './cache'
import { isReached, useComputer, useComputers, useIsMerged } from './computer'
import { useConnectionState, useLive } from './hub'
import { useVisible } from './visibility'

interface QueryOptions extends Pace {
  /** Stops asking. New parameters are still answered. */
  paused?: boolean
  /** False asks nothing. */
  enabled?: boolean
}

export interface Query<Data> {
  /** The last answer, which is for the previous parameters until the new ones have theirs. */
  data: Data | undefined
  error: string | undefined
}

export interface PagedQuery<Row> extends Query<Row[]> {
  loadMore(): void
  /** Once older pages have been loaded, the list holds still. This returns to the live first page. */
  showLatest: (() => void) | undefined
  /** Changes whenever the list starts again. As the table's `key`, it scrolls it back to the top. */
  listKey: string
}

type MergedList = 'activity.sessions' | 'alerts.open' | 'checks.list' | 'devices.list' | 'requests.list'
type PagedMethod = { [Name in MethodName]: Result<Name> extends Paged<unknown> ? Name : never }[MethodName]
type Item<Name extends PagedMethod> = Result<Name>['items'][number]

/** A search may answer with few rows and a cursor. Below this many, the list asks for more by itself. */
const FEW_ROWS = 30

/** A window that is made hidden still gets its first answers, so that it is never shown empty. */
function useDemand({ enabled = true, paused = false, ...pace }: QueryOptions = {}, isLive?: boolean) {
  const live = useLive()
  const visible = useVisible()
  return { ...pace, enabled: enabled && (isLive ?? live), resting: paused || !visible }
}

/** The library forgets a refusal while it asks again, which would make the message blink. */
function useAnswer<Data>(result: Pick<UseQueryResult<Data>, 'data' | 'error' | 'isPending' | 'isPlaceholderData'>) {
  const asking = result.isPending || result.isPlaceholderData
  const [error, setError] = useState<string>()
  if (!asking && result.error?.message !== error) setError(result.error?.message)
  return { data: asking && error !== undefined ? undefined : result.data, error }
}

function useAsked(queryKey: unknown[], method: MethodName, options?: QueryOptions, isLive?: boolean): Query<unknown> {
  const current = keptCurrent(method, useDemand(options, isLive))
  return useAnswer(useCachedQuery<unknown>({ ...current, queryKey, placeholderData: keepPreviousData }))
}

/** The hub's answer, kept current while the page can be seen. */
export function useQuery<Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  options?: QueryOptions,
): Query<Result<Name>> {
  return useAsked(keyFor(useComputer(), method, params), method, options) as Query<Result<Name>>
}

/** A list of every computer's rows or, on a page that is for one computer, of that one's. */
export function useMerged<Name extends MergedList>(method: Name, options?: QueryOptions): Query<Result<Name>> {
  const [computer, isMerged] = [useComputer(), useIsMerged()]
  const queryKey = isMerged ? keyFor(null, method, { all: true }) : keyFor(computer, method, {})
  // Our own hub has these lists, also of a computer that is lost.
  return useAsked(queryKey, method, options, useConnectionState().status === 'live') as Query<Result<Name>>
}

/** On a page that takes in every computer, the answers of those others that can give one. None waits for another. */
export function useOthers<Name extends MethodName>(
  method: Name,
  paramsFor: (computer: string) => Params<Name>,
  pace?: Pace,
): { computer: string; data: Result<Name> }[] {
  const [computers, isMerged] = [useComputers(), useIsMerged()]
  const asked = computers.filter((computer) => isMerged && isReached(computer) && computer.update === null)
  const current = keptCurrent(method, useDemand(pace))
  const answers = useQueries({
    queries: asked.map(({ id }) => ({ ...current, queryKey: keyFor(id, method, paramsFor(id)) })),
  })
  return asked.flatMap(({ id }, index) => {
    const data = answers[index]?.data as Result<Name> | undefined
    return data === undefined ? [] : { computer: id, data }
  })
}

/** A list that is newest first and comes in pages. */
export function usePaged<Name extends PagedMethod>(
  method: Name,
  params: Params<Name>,
  pace?: Pace,
): PagedQuery<Item<Name>> {
  const [restarts, setRestarts] = useState(0)
  const queryKey = keyFor(useComputer(), method, params, restarts)
  const demand = useDemand(pace)
  const { enabled, refetchInterval } = keptCurrent(method, demand)
  const holdsStill = (list?: { pages: unknown[] }) => !!list && list.pages.length > 1
  const list = useInfiniteQuery<Paged<Item<Name>>>({
    queryKey,
    enabled,
    initialPageParam: null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    staleTime: ({ state }) => (holdsStill(state.data) ? 'static' : 0),
    refetchInterval: (query) => !holdsStill(query.state.data) && refetchInterval(query),
  })
  const { data, error } = useAnswer(list)
  const rows = useMemo(() => data?.pages.flatMap((page) => page.items), [data])

  const { hasNextPage, isFetchingNextPage, isPlaceholderData } = list
  const hasMore = hasNextPage && error === undefined
  function loadMore() {
    if (hasMore && !isFetchingNextPage && demand.enabled && !demand.resting) void list.fetchNextPage()
  }
  useEffect(() => {
    if (rows && rows.length < FEW_ROWS) loadMore()
  })

  return {
    data: rows?.length === 0 && (isPlaceholderData || hasMore) ? undefined : rows,
    error,
    loadMore,
    showLatest: holdsStill(data) && !isPlaceholderData ? () => setRestarts(restarts + 1) : undefined,
    listKey: JSON.stringify(queryKey),
  }
}
