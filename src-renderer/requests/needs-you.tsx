import { useEffect, useId, useState } from 'react'
import type { RequestView } from '#shared/api/requests'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import { beside, keyOf } from '#shared/placed'
import { MINUTE, SECOND } from '#shared/time'
import { ComputerLabel } from '../computers/label'
import { OnComputer } from '../store/computer'
import { useMessages } from '../store/language'
import { useMerged } from '../store/query'
import { dropRouteParam, useRouteParam } from '../store/route'
import { useNow } from '../store/visibility'
import { Button } from '../ui/button'
import { useHeldRows } from '../ui/held-rows'
import { Badge } from '../ui/status'
import { useAttention } from './attention'
import { Ending } from './ending'
import { RequestCard } from './request-card'
import './requests.css'

const SHOWN_AT_FIRST = 4
const SHOWN_ENDED = 3
const ENDED_STAYS_MS = MINUTE

interface Entry {
  request: RequestView
  /** One line, for a request that is over. */
  isBrief: boolean
}

function EndedLine({ request: { text, ending }, index }: { request: RequestView; index: number }) {
  return (
    <p className="request-ended" data-index={index}>
      {ending && <Ending {...ending} />}
      <ComputerLabel />
      <span className="muted truncate" title={text}>
        {text}
      </span>
    </p>
  )
}

/** The request that a toast or the tray's menu has led to. It is a new object each time, also for the same request. */
function useWanted(): { key: string } | undefined {
  const [named] = useRouteParam('request')
  const [taken, setTaken] = useState<{ named: string | null; wanted?: { key: string } }>({ named: null })
  if (named !== taken.named) setTaken({ named, wanted: named === null ? taken.wanted : { key: named } })
  useEffect(() => {
    if (named !== null) dropRouteParam('request')
  }, [named])
  return taken.wanted
}

/** The open requests, oldest first, and then who answered the latest ones. The popup and every page begin with it. */
export function NeedsYou() {
  const m = useMessages(needsYouMessages)
  const titleId = useId()
  const { requests, sessionOf } = useAttention()
  const alerts = useMerged('alerts.open').data ?? []
  const wanted = useWanted()
  const [showsAll, setShowsAll] = useState(false)
  const now = useNow(requests.length > 0 ? 5 * SECOND : MINUTE)

  const isWanted = (request: RequestView) => keyOf(request) === wanted?.key
  // Those that cannot be answered now must not take the room of those that can.
  const open = requests.filter(({ ending }) => !ending).sort((a, b) => Number(!!a.lost) - Number(!!b.lost))
  const listed = open.filter((request, index) => showsAll || index < SHOWN_AT_FIRST || isWanted(request))
  const ended = requests
    .filter((request) => request.ending && (isWanted(request) || now - request.ending.at < ENDED_STAYS_MS))
    .sort((a, b) => (b.ending?.at ?? 0) - (a.ending?.at ?? 0))
    .slice(0, SHOWN_ENDED)
  const [rows, ref] = useHeldRows<Entry>(
    [...listed, ...ended].map((request) => ({ request, isBrief: request.ending !== null })),
    ({ request, isBrief }) => `${keyOf(request)} ${isBrief}`,
  )
  const hasCard = (key: string) => rows.some(({ row }) => !row.isBrief && keyOf(row.request) === key)

  return (
    <div ref={ref}>
      {rows.length > 0 && (
        <section className="needs-you" aria-labelledby={titleId}>
          <div className="needs-you-header">
            <h2 id={titleId}>{open.length > 0 ? m.title : m.answeredTitle}</h2>
            {open.length > 1 && <Badge tone="waiting">{open.length}</Badge>}
          </div>
          <div className="needs-you-list">
            {rows.map(({ key, row, isGone }, index) => {
              const request = requests.find((one) => keyOf(one) === keyOf(row.request)) ?? row.request
              if (row.isBrief && hasCard(keyOf(request))) return null
              return (
                <OnComputer key={key} id={request.computer}>
                  {row.isBrief ? (
                    <EndedLine request={request} index={index} />
                  ) : (
                    <RequestCard
                      request={request}
                      index={index}
                      isGone={isGone && !open.includes(request)}
                      wanted={isWanted(request) ? wanted : undefined}
                      session={sessionOf(request)}
                      alert={beside(request, alerts).find((alert) => alert.request === request.id)}
                    />
                  )}
                </OnComputer>
              )
            })}
          </div>
          {listed.length < open.length && (
            <Button small onClick={() => setShowsAll(true)}>
              {m.showMore(open.length - listed.length)}
            </Button>
          )}
        </section>
      )}
    </div>
  )
}
