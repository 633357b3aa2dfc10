import { CircleArrowUp, ServerOff } from 'lucide-react'
import { lazy } from 'react'
import type { ReactNode } from 'react'
import type { Page } from '#shared/api/app'
import type { ComputerView } from '#shared/api/computers'
import { computerMessages } from '#shared/messages/computers'
import { computersPageMessages } from '#shared/messages/computers-page'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { AppInfoContext } from '../store/app-info'
import { EverywhereContext, isReached, OnComputer, useComputer, useComputers } from '../store/computer'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOn, useRouteParam } from '../store/route'
import { EmptyState, Loading, Notice } from '../ui/feedback'
import { Card, Page as PageFrame } from '../ui/layout'
import { useChoice } from './choice'
import { LIST_HREF, useStateText } from './state'

const BriefSession = lazy(() => import('../sessions/brief-session'))

interface StandInProps {
  page: Page
  title: string
  text?: string
  isOutdated?: boolean
}

/** Says why a page cannot be had. A session is still shown, as far as the list of all computers knows it. */
function StandIn({ page, title, text, isOutdated }: StandInProps) {
  const [m, { pages }] = [useMessages(computersPageMessages), useMessages(shellMessages)]
  const computer = useComputer()
  const [session] = useRouteParam('session')
  const links = (
    <div className="row-wrap">
      <a className="button" href={LIST_HREF}>
        {m.toList}
      </a>
      <a className="button" href={hrefOn(null, page)}>
        {m.toOwn}
      </a>
    </div>
  )
  const nothing = (
    <PageFrame title={pages[page]}>
      <Card>
        <EmptyState icon={isOutdated ? CircleArrowUp : ServerOff} title={title} action={links}>
          <p className="wrap">{text}</p>
        </EmptyState>
      </Card>
    </PageFrame>
  )
  if (page !== 'sessions' || !session || computer === null) return nothing
  return (
    <BriefSession id={session} otherwise={nothing}>
      <Notice tone={isOutdated ? 'info' : 'unknown'} title={title}>
        {text}
      </Notice>
    </BriefSession>
  )
}

/** A page that is open when its computer is lost stays, so that nothing typed into it goes. */
function Elsewhere({ computer, page, children }: { computer: ComputerView; page: Page; children: ReactNode }) {
  const [m, stateText] = [useMessages(computersPageMessages), useStateText()]
  const { id, update, mismatch, trouble } = computer
  const info = useQuery('app.info', {}, { topics: [], enabled: update === null })
  const [isThere, state] = [isReached(computer), `${id} · ${stateText(computer)}`]
  if (update && isThere) {
    const title = update === 'here' ? m.updateHere : m.updateThere(id)
    return <StandIn page={page} title={title} text={mismatch ?? undefined} isOutdated />
  }
  if (!info.data) {
    return isThere && !info.error ? (
      <Loading />
    ) : (
      <StandIn page={page} title={state} text={trouble?.text ?? info.error} />
    )
  }
  return (
    <AppInfoContext value={info.data}>
      {!isThere && (
        <div className="content-problems" role="alert">
          <Notice tone="unknown" title={state}>
            {m.stale}
          </Notice>
        </div>
      )}
      <div data-stale={!isThere || undefined}>{children}</div>
    </AppInfoContext>
  )
}

/** Puts a page on the computer that its address names. It starts afresh on each, so no draft crosses over. */
export function ComputerScope({ page, children }: { page: Page; children: ReactNode }) {
  const { noSuch } = useMessages(computerMessages)
  const { computer: id, everywhere } = useChoice(page)
  const computer = useComputers().find((one) => one.id === id)
  if (id !== null && !computer) return <StandIn page={page} title={noSuch(id)} />
  return (
    <EverywhereContext value={everywhere}>
      <OnComputer key={id} id={id}>
        {computer ? (
          <Elsewhere computer={computer} page={page}>
            {children}
          </Elsewhere>
        ) : (
          children
        )}
      </OnComputer>
    </EverywhereContext>
  )
}
