import { reportMessages } from '#shared/messages/report'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { SECOND } from '#shared/time'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf } from '../store/route'
import { Button } from '../ui/button'
import { Card } from '../ui/layout'
import { StatusMark } from '../ui/status'

function Summary({ from }: { from: number }) {
  const m = useMessages(alertsPageMessages)
  const { page } = useMessages(reportMessages)
  const report = useQuery('report.get', { from }, { topics: ['alerts'], throttleMs: 2 * SECOND }).data
  const dismiss = useAction('alerts.dismissAway')
  return (
    <Card
      title={m.away}
      actions={
        <Button small pending={dismiss.pending} onClick={() => dismiss.run({})}>
          {m.dismiss}
        </Button>
      }
    >
      <div className="row row-wrap">
        {report && <StatusMark tone={report.verdict.tone} size={16} />}
        <p className="grow wrap">{report?.verdict.text}</p>
        <a className="button" data-small href={hrefOf('report', { range: 'left' })}>
          {page.read}
        </a>
      </div>
    </Card>
  )
}

/** The verdict on the latest absence, until the person dismisses it. */
export function AwayCard() {
  const away = useQuery('alerts.away', {}, { throttleMs: 200 }).data
  return away && !away.dismissed ? <Summary from={away.from} /> : null
}
