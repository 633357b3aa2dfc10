import type { ReactNode } from 'react'
import { SessionMark, SessionNow, useSessionTitle } from '../activity/session'
import { useMerged } from '../store/query'
import { Loading } from '../ui/feedback'
import { Card, Page } from '../ui/layout'
import { SessionCommands } from './commands'
import { FollowUp } from './follow-up'
import { BackToSessions } from './session-detail'

interface BriefProps {
  id: string
  /** Shown when there is no such row. */
  otherwise: ReactNode
  /** Why there is no more to see. */
  children: ReactNode
}

/** Another computer's session, from its row alone: when that computer is lost, or has another version. */
export default function BriefSession({ id, otherwise, children }: BriefProps) {
  const titleOf = useSessionTitle()
  const { data, error } = useMerged('activity.sessions')
  const session = data?.find((row) => row.id === id)
  if (!session) return data || error ? otherwise : <Loading />
  return (
    <Page title={titleOf(session)} back={<BackToSessions />} actions={<SessionCommands session={session} />}>
      {children}
      <Card>
        <div className="row">
          <SessionMark session={session} />
          <p className="truncate">
            <SessionNow session={session} />
          </p>
        </div>
        <p className="muted small wrap">{session.cwd}</p>
      </Card>
      <FollowUp session={session} />
    </Page>
  )
}
