import { CheckCheck, MessagesSquare, SearchX } from 'lucide-react'
import { MAX_SEEN_AT_ONCE } from '#shared/api/progress'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { progressMessages } from '#shared/messages/progress'
import { MINUTE } from '#shared/time'
import { cacheHitRate } from '../activity/figures'
import { isActive } from '../activity/session'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { usePaged, useQuery } from '../store/query'
import { Button } from '../ui/button'
import { EmptyState, Loaded } from '../ui/feedback'
import { SearchInput } from '../ui/form'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { ShowLatest } from '../ui/show-latest'
import { Stat, StatStrip } from '../ui/stat'
import { useSearch } from './search'
import { SessionTable } from './session-table'
import type { SessionRow } from './session-table'
import { SpendStats } from './spend-stats'

/** The active sessions go first, and keep their places while they take turns at making calls. */
function activeFirst(listed: SessionRow[], live: SessionRow[], searching: boolean): SessionRow[] {
  const rows = new Map(listed.map((session) => [session.id, session]))
  for (const session of live) {
    const known = rows.get(session.id)
    if (known || (!searching && isActive(session))) rows.set(session.id, { ...known, ...session })
  }
  const all = [...rows.values()]
  return [...all.filter(isActive).sort((a, b) => b.startedAt - a.startedAt), ...all.filter((one) => !isActive(one))]
}

export function SessionList() {
  const m = useMessages(sessionsMessages)
  const format = useFormat()
  const search = useSearch('find')
  const listed = usePaged('history.sessions', { search: search.words }, { topics: ['activity'], throttleMs: 1000 })
  const live = useQuery('activity.sessions', {}).data?.filter(({ subagent }) => !subagent)
  const spend = useQuery('activity.totals', {}, { pollMs: MINUTE }).data
  const waiting = live?.filter(({ status }) => status === 'waiting').length
  const progress = useMessages(progressMessages)
  const seen = useAction('activity.seen')
  const rows = activeFirst(listed.data ?? [], live ?? [], !!search.words)
  const unseen = rows.flatMap(({ id, yourTurn }) => (yourTurn ? id : [])).slice(0, MAX_SEEN_AT_ONCE)

  const empty = search.words ? (
    <EmptyState icon={SearchX} title={m.noMatch} />
  ) : (
    <EmptyState icon={MessagesSquare} title={m.noSessions}>
      {m.noSessionsHelp}
    </EmptyState>
  )
  const actions = (
    <>
      {unseen.length > 0 && (
        <Button
          small
          variant="ghost"
          icon={CheckCheck}
          pending={seen.pending}
          onClick={() => seen.run({ sessions: unseen })}
        >
          {progress.markSeen}
        </Button>
      )}
      <ShowLatest list={listed} />
      <SearchInput label={m.searchSessions} {...search.input} />
    </>
  )
  return (
    <>
      <StatStrip>
        <Stat
          label={m.activeNow}
          value={format.number(live?.filter(isActive).length)}
          detail={waiting !== undefined && m.waitingCount(waiting)}
          tone={waiting ? 'waiting' : undefined}
        />
        <SpendStats spend={spend} />
        <Stat
          label={m.cacheToday}
          value={format.percent(spend && cacheHitRate(spend.today.tokens))}
          detail={m.ofInput}
        />
      </StatStrip>
      <Card title={m.tabs.sessions} note={m.withSubagents} actions={actions} flush>
        <Loaded query={listed}>
          {() => (
            <SessionTable
              key={listed.listKey}
              label={m.tabs.sessions}
              sessions={rows}
              maxHeight="max(320px, 100vh - 240px)"
              empty={empty}
              onEndReached={listed.loadMore}
            />
          )}
        </Loaded>
      </Card>
    </>
  )
}
