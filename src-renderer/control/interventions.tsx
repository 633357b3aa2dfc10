import { useState } from 'react'
import type { ReactNode } from 'react'
import type { Moment } from '#shared/api/history'
import { controlPageMessages } from '#shared/messages/control-page'
import type { EventOf } from '#shared/wire/events'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Loaded } from '../ui/feedback'
import { Segmented } from '../ui/form'
import { useFormat } from '../ui/format'
import { Card } from '../ui/layout'
import { Badge, Status } from '../ui/status'
import type { Tone } from '../ui/status'

const SHOWN = 100

const EFFECT_TONES: Record<EventOf<'rule-hit'>['effect'], Tone> = {
  allowed: 'ok',
  advised: 'info',
  asked: 'waiting',
  denied: 'critical',
  recorded: 'warning',
}

interface FeedProps<Type> {
  type: Type
  title: string
  empty: string
  session: string | undefined
  children(moment: Extract<Moment, { type: Type }>, when: ReactNode): ReactNode
}

function Feed<Type extends 'rule-hit' | 'notice'>({ type, title, empty, session, children }: FeedProps<Type>) {
  const m = useMessages(controlPageMessages)
  const format = useFormat()
  const [scope, setScope] = useState<'one' | 'all'>('one')
  const only = scope === 'one' ? session : undefined
  const moments = useQuery(
    'history.moments',
    { types: [type], session: only, limit: SHOWN },
    { topics: ['activity'], throttleMs: 1000 },
  )
  const scopes = [
    { value: 'one', label: m.thisSession },
    { value: 'all', label: m.allSessions },
  ] as const
  const when = ({ at, session, sessionTitle }: Moment) => (
    <span className="feed-when muted small">
      {session !== only && sessionTitle && <span className="truncate">{sessionTitle}</span>}
      <time title={format.full(at)}>{format.exact(at)}</time>
    </span>
  )
  return (
    <Card
      title={title}
      note={moments.data?.next && m.latest(SHOWN)}
      actions={session && <Segmented label={m.scope} value={scope} options={scopes} onChange={setScope} />}
      flush
    >
      <Loaded query={moments}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="feed-empty muted">{empty}</p>
          ) : (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
            <ul className="list feed" tabIndex={0} aria-label={title}>
              {items.map((moment) => (
                <li key={moment.id}>{children(moment as Extract<Moment, { type: Type }>, when(moment))}</li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  )
}

export function Interventions({ session }: { session: string | undefined }) {
  const m = useMessages(controlPageMessages)
  return (
    <div className="control-pair">
      <Feed type="rule-hit" title={m.hits} empty={m.noHits} session={session}>
        {({ effect, rule, interlock, tool, summary, reason }, when) => (
          <>
            <div className="row">
              <Status tone={EFFECT_TONES[effect]} past>
                {m.effect[effect]}
              </Status>
              <b className="truncate">{rule}</b>
              {interlock && <Badge title={interlock}>{m.interlock}</Badge>}
              {when}
            </div>
            <p className="mono wrap">
              <span className="muted">{tool}</span> {summary}
            </p>
            {(reason || effect === 'recorded') && <p className="muted small wrap">{reason ?? m.recordedHint}</p>}
          </>
        )}
      </Feed>
      <Feed type="notice" title={m.notices} empty={m.noNotices} session={session}>
        {({ text }, when) => (
          <>
            <p className="wrap">{text}</p>
            {when}
          </>
        )}
      </Feed>
    </div>
  )
}
