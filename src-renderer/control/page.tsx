import { Gauge } from 'lucide-react'
import { useState } from 'react'
import type { SessionView } from '#shared/api/activity'
import { controlPageMessages } from '#shared/messages/control-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { MINUTE } from '#shared/time'
import type { ControlState } from '#shared/wire/control-events'
import { useSessionChoice } from '../activity/session'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf, useRouteParam } from '../store/route'
import { EmptyState, Loaded, Notice } from '../ui/feedback'
import { Select } from '../ui/form'
import { useFormat } from '../ui/format'
import { Card, Page } from '../ui/layout'
import { chartThrottleMsFor, pollMsFor, RangePicker } from '../ui/range-picker'
import './control.css'
import { Failures } from './failures'
import { MainGauges, SmallGauges } from './gauges'
import { Interventions } from './interventions'
import { Rules } from './rules'

const isOver = ({ status }: SessionView) => status === 'ended' || status === 'lost'
/** A run that ended stuck stays so, since its job was not done. */
const verdictOf = (session: SessionView) =>
  session.control?.stuck ? 'stuck' : session.control?.struggling && !isOver(session) ? 'struggling' : null

/** The one in the address. Otherwise the one that most needed a look, which then stays however busy the others are. */
function useChosenSession(sessions: SessionView[] | undefined) {
  const [named, choose] = useRouteParam('session')
  const [first, setFirst] = useState<string>()
  const gauged = sessions?.filter((session) => session.control) ?? []
  const live = gauged.filter((session) => !isOver(session))
  const likeliest = live.find((session) => session.control?.stuck) ?? live.find(verdictOf) ?? live[0] ?? gauged[0]
  const kept = (live.length > 0 ? live : gauged).some(({ id }) => id === first)
  if (likeliest && !kept) setFirst(likeliest.id)

  const id = named ?? first
  const listed = sessions?.find((session) => session.id === id)
  const past = useQuery('history.session', { id: id ?? '' }, { enabled: Boolean(sessions && id && !listed) }).data
  // One that history no longer has gives way to the usual choice.
  const session = listed ?? (past === null ? likeliest : past?.id === id ? past : undefined)
  return { session, choose, choices: session && !gauged.includes(session) ? [session, ...gauged] : gauged }
}

function SessionGauges({ session, state, spanMs }: { session: SessionView; state: ControlState; spanMs: number }) {
  const m = useMessages(controlPageMessages)
  const format = useFormat()
  const over = isOver(session)
  const history = useQuery(
    'history.control',
    { session: session.id, range: { spanMs, to: over ? Math.round(session.lastActiveAt + spanMs / 20) : undefined } },
    { topics: ['activity'], throttleMs: chartThrottleMsFor(spanMs), pollMs: over ? undefined : pollMsFor(spanMs) },
  )
  const verdict = verdictOf(session)
  const link = <a href={hrefOf('sessions', { session: session.id })}>{m.openSession}</a>
  return (
    <>
      {over && (
        <Notice tone="idle" action={link}>
          {m.lastReading(format.exact(session.lastActiveAt))}
        </Notice>
      )}
      {verdict && (
        <Notice
          tone={verdict === 'stuck' ? 'critical' : 'warning'}
          title={over ? m.endedStuck : m[verdict]}
          action={!over && link}
        >
          {over ? m.endedStuckHint : m[`${verdict}Hint`]}
          {session.stuckOn && <code className="stuck-call wrap">{session.stuckOn}</code>}
        </Notice>
      )}
      {history.error && <Notice tone="warning">{history.error}</Notice>}
      <MainGauges state={state} history={history.data} />
      <SmallGauges state={state} history={history.data} />
      <Failures state={state} />
    </>
  )
}

export default function ControlPage() {
  const m = useMessages(controlPageMessages)
  const { sessionStatus } = useMessages(kitMessages)
  const nameOf = useSessionChoice()
  const sessions = useQuery('activity.sessions', {})
  const settings = useQuery('settings.get', {}).data?.settings.plugin
  const { session, choose, choices } = useChosenSession(sessions.data)
  const [spanMs, setSpanMs] = useState(15 * MINUTE)

  function labelOf(choice: SessionView) {
    const verdict = verdictOf(choice)
    const notes = [
      verdict && m[verdict],
      (!verdict || isOver(choice)) && sessionStatus[choice.status],
      choice.subagent && m.subagent,
    ]
    return [nameOf(choice), ...notes].filter(Boolean).join(' · ')
  }
  const options = choices.map((choice) => ({ value: choice.id, label: labelOf(choice) }))
  const off = settings?.control.enabled === false
  const missing = off ? 'off' : session ? 'noGauges' : 'empty'

  return (
    <Page
      title={useMessages(shellMessages).pages.control}
      actions={
        session && (
          <>
            <span className="control-session">
              <Select aria-label={m.session} value={session.id} options={options} onChange={choose} />
            </span>
            <RangePicker value={spanMs} onChange={setSpanMs} />
          </>
        )
      }
    >
      {settings?.watchOnly && <Notice tone="info">{m.watchOnly}</Notice>}
      {off && session?.control && (
        <Notice tone="info" title={m.off}>
          {m.offHint}
        </Notice>
      )}
      <Loaded query={sessions}>
        {() =>
          session?.control ? (
            <SessionGauges key={session.id} session={session} state={session.control} spanMs={spanMs} />
          ) : (
            <Card>
              <EmptyState
                icon={Gauge}
                title={m[missing]}
                action={off && <a href={hrefOf('settings')}>{m.openSettings}</a>}
              >
                {m[`${missing}Hint`]}
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
      <Interventions session={session?.id} />
      {settings && <Rules settings={settings} />}
    </Page>
  )
}
