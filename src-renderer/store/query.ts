import { keepPreviousData, useInfiniteQuery, useQuery as useCachedQuery } from '@tanstack/react-query'
import type { UseQueryResult } from '@tanstack/react-query'
import { useEffect, useMemo, useState } from 'react'
import type { Paged } from '#shared/api/history'
import type { MethodName, Params, Result } from '#shared/api/methods'
import { keptCurrent } from './cache'
import type { Pace } from './cache'
import { useLive } from './hub'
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

type PagedMethod = { [Name in MethodName]: Result<Name> extends Paged<unknown> ? Name : never }[MethodName]
type Item<Name extends PagedMethod> = Result<Name>['items'][number]

/** A search may answer with few rows and a cursor. Below this many, the list asks for more by itself. */
const FEW_ROWS = 30

/** A window that is made hidden still gets its first answers, so that it is never shown empty. */
function useDemand({ enabled = true, paused = false, ...pace }: QueryOptions = {}) {
  const live = useLive()
  const visible = useVisible()
  return { ...pace, enabled: enabled && live, resting: paused || !visible }
}

/** The library forgets a refusal while it asks again, which would make the message blink. */
function useAnswer<Data>(result: Pick<UseQueryResult<Data>, 'data' | 'error' | 'isPending' | 'isPlaceholderData'>) {
  const asking = result.isPending || result.isPlaceholderData
  const [error, setError] = useState<string>()
  if (!asking && result.error?.message !== error) setError(result.error?.message)
  return { data: asking && error !== undefined ? undefined : result.data, error }
}

/** The hub's answer, kept current while the page can be seen. */
export function useQuery<Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  options?: QueryOptions,
): Query<Result<Name>> {
  const current = keptCurrent(method, useDemand(options))
  return useAnswer(
    useCachedQuery<unknown>({ ...current, queryKey: [method, params], placeholderData: keepPreviousData }),
  ) as Query<Result<Name>>
}

/** A list that is newest first and comes in pages. */
export function usePaged<Name extends PagedMethod>(
  method: Name,
  params: Params<Name>,
  pace?: Pace,
): PagedQuery<Item<Name>> {
  const [restarts, setRestarts] = useState(0)
  const queryKey = [method, params, restarts]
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
