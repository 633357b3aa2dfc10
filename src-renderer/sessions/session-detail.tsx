import { ArrowLeft, SearchX } from 'lucide-react'
import type { SessionView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { finishedCalls } from '#shared/outcome'
import { cacheHitRate, totalTokens } from '../activity/figures'
import { OutcomeBar } from '../activity/outcome-bar'
import { CostText, useSessionTitle } from '../activity/session'
import { useMessages } from '../store/language'
import { usePaged, useQuery } from '../store/query'
import { hrefOf, hrefOn } from '../store/route'
import { EmptyState, Loaded } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Card, Facts, Grid, Page } from '../ui/layout'
import { ShowLatest } from '../ui/show-latest'
import { Stat } from '../ui/stat'
import { Age } from '../ui/time'
import { CallList } from './call-list'
import { SessionCommands } from './commands'
import { FollowUp } from './follow-up'
import { SessionTable } from './session-table'
import { Headline, WorkCards } from './session-work'

const TOKEN_KINDS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const

function SessionLink({ id }: { id: string }) {
  const titleOf = useSessionTitle()
  const session = useQuery('history.session', { id }, { topics: [] }).data
  return <a href={hrefOf('sessions', { session: id })}>{session ? titleOf(session) : id}</a>
}

function Overview({ session }: { session: SessionView }) {
  const m = useMessages(sessionsMessages)
  const activity = useMessages(activityMessages)
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const { tokens, outcomes, model, sandboxMode, control, parent } = session
  return (
    <Grid min={270}>
      <Card aria-label={m.details}>
        <Facts
          items={[
            [m.folder, session.cwd],
            model !== null && [m.model, model],
            sandboxMode !== null && [m.sandbox, sandboxMode],
            control !== null && [m.gear, kit.gear[control.gear]],
            [m.started, format.dateTime(session.startedAt)],
            [m.lastActive, <Age key="age" at={session.lastActiveAt} />],
            parent !== null && [m.parent, <SessionLink key="parent" id={parent} />],
          ]}
        />
      </Card>
      <Card aria-label={activity.tokens}>
        <div className="stack">
          <div className="session-figures">
            <Stat label={activity.cost} value={<CostText cost={session.cost} />} />
            <Stat label={activity.tokens} value={format.compact(totalTokens(tokens))} />
            <Stat label={activity.cacheHit} value={format.percent(cacheHitRate(tokens))} />
          </div>
          <div className="session-tokens">
            <Facts items={TOKEN_KINDS.map((kind) => [activity.tokenKinds[kind], format.number(tokens[kind])])} />
          </div>
          <p className="muted small">{activity.webSearch}</p>
        </div>
      </Card>
      <Card aria-label={activity.outcomes}>
        <div className="stack">
          <Stat label={activity.calls} value={format.number(finishedCalls(outcomes))} />
          <OutcomeBar counts={outcomes} />
          <p className="muted small">{m.withSubagents}</p>
        </div>
      </Card>
    </Grid>
  )
}

function Subagents({ parent }: { parent: string }) {
  const m = useMessages(sessionsMessages)
  const children = usePaged('history.sessions', { parent }, { topics: ['activity'], throttleMs: 1000 })
  if (!children.data?.length) return null
  return (
    <Card title={m.subagents} actions={<ShowLatest list={children} />} flush>
      <SessionTable
        key={children.listKey}
        label={m.subagents}
        sessions={children.data}
        maxHeight="280px"
        onEndReached={children.loadMore}
      />
    </Card>
  )
}

export function BackToSessions() {
  const { allSessions } = useMessages(activityMessages)
  return (
    <a
      className="button"
      data-variant="ghost"
      data-icon-only
      href={hrefOn(null, 'sessions')}
      aria-label={allSessions}
      title={allSessions}
    >
      <ArrowLeft aria-hidden />
    </a>
  )
}

export function SessionDetail({ id }: { id: string }) {
  const m = useMessages(sessionsMessages)
  const { pages } = useMessages(shellMessages)
  const titleOf = useSessionTitle()
  const query = useQuery('history.session', { id }, { topics: ['activity'], throttleMs: 100 })
  const actions = query.data && (
    <>
      {(['sandbox', 'timeline', 'control'] as const).map((page) => (
        <a key={page} className="button" data-variant="ghost" href={hrefOf(page, { session: id })}>
          {pages[page]}
        </a>
      ))}
      <SessionCommands session={query.data} />
    </>
  )
  return (
    <Page title={query.data ? titleOf(query.data) : pages.sessions} back={<BackToSessions />} actions={actions}>
      <Loaded query={query}>
        {(session) =>
          session ? (
            <>
              <Headline session={session} />
              <FollowUp key={id} session={session} />
              <WorkCards session={session} />
              <Overview session={session} />
              <Subagents parent={id} />
              <CallList session={id} />
            </>
          ) : (
            <EmptyState icon={SearchX} title={m.gone} />
          )
        }
      </Loaded>
    </Page>
  )
}
