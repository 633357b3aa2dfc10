import { CheckCheck, MessagesSquare, SearchX } from 'lucide-react'
import { MAX_SEEN_AT_ONCE } from '#shared/api/progress'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { progressMessages } from '#shared/messages/progress'
import { beside, keyOf } from '#shared/placed'
import { MINUTE } from '#shared/time'
import { cacheHitRate } from '../activity/figures'
import { isActive } from '../activity/session'
import { useOfHere } from '../computers/label'
import { useActionOnEach } from '../store/action'
import type { Pace } from '../store/cache'
import { useMessages } from '../store/language'
import { useMerged, useOthers, usePaged, useQuery } from '../store/query'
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

const ELSEWHERE_PACE: Pace = { topics: ['activity'], throttleMs: 5000 }

const mentions = ({ title, cwd }: SessionRow, search = '') =>
  `${title ?? ''} ${cwd}`.toLowerCase().includes(search.toLowerCase())

/** The active sessions go first, and keep their places while they take turns at making calls. */
function activeFirst(listed: SessionRow[], live: SessionRow[], search: string | undefined): SessionRow[] {
  const rows = new Map(listed.map((session) => [keyOf(session), session]))
  for (const session of live) {
    const known = rows.get(keyOf(session))
    // Another computer's history may be out of reach, so its live rows are listed without it.
    const isListed = session.computer ? mentions(session, search) : !search && isActive(session)
    if (known || isListed) rows.set(keyOf(session), { ...known, ...session })
  }
  const all = [...rows.values()]
  const resting = all.filter((one) => !isActive(one))
  if (resting.some(({ computer }) => computer)) resting.sort((a, b) => b.lastActiveAt - a.lastActiveAt)
  return [...all.filter(isActive).sort((a, b) => b.startedAt - a.startedAt), ...resting]
}

export function SessionList() {
  const m = useMessages(sessionsMessages)
  const format = useFormat()
  const search = useSearch('find')
  const listed = usePaged('history.sessions', { search: search.words }, { topics: ['activity'], throttleMs: 1000 })
  const elsewhere = useOthers('history.sessions', () => ({ search: search.words }), ELSEWHERE_PACE).flatMap(
    ({ computer, data }) => data.items.map((session) => ({ ...session, computer })),
  )
  const live = useMerged('activity.sessions').data?.filter(({ subagent }) => !subagent)
  const ofHere = useOfHere()
  const spend = useQuery('activity.totals', {}, { pollMs: MINUTE }).data
  const waiting = live?.filter(({ status }) => status === 'waiting').length
  const progress = useMessages(progressMessages)
  const seen = useActionOnEach('activity.seen')
  const rows = activeFirst([...(listed.data ?? []), ...elsewhere], live ?? [], search.words)
  const unseen = rows.filter(({ yourTurn, lost }) => yourTurn && !lost).slice(0, MAX_SEEN_AT_ONCE)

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
          onClick={() => seen.run(unseen, (place) => ({ sessions: beside(place, unseen).map(({ id }) => id) }))}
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
          label={ofHere(m.cacheToday)}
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
