import { Copy } from 'lucide-react'
import { reportMessages } from '#shared/messages/report'
import { reportAsMarkdown } from '#shared/report/text'
import { MINUTE, SECOND } from '#shared/time'
import { useTask } from '../store/action'
import { useLanguage, useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { Loaded } from '../ui/feedback'
import { Page } from '../ui/layout'
import { useToast } from '../ui/toast'
import { CustomRange, RangeChoice, useReportRange } from './range'
import './report.css'
import { ReportView } from './report-view'

export default function ReportPage() {
  const m = useMessages(reportMessages)
  const language = useLanguage()
  const toast = useToast()
  const range = useReportRange()
  const query = useQuery('report.get', range.asked, {
    enabled: range.isKnown,
    topics: ['activity', 'alerts', 'history', 'settings'],
    throttleMs: 3 * SECOND,
    pollMs: MINUTE,
  })
  const report = query.data
  const copy = useTask(async () => {
    await navigator.clipboard.writeText(reportAsMarkdown(report!, language))
    toast('ok', m.page.copied)
  })

  return (
    <Page
      title={m.title}
      actions={
        <>
          <RangeChoice range={range} shown={report} />
          <Button icon={Copy} disabled={!report} pending={copy.pending} onClick={() => copy.run()}>
            {m.page.copy}
          </Button>
        </>
      }
    >
      <div className="report">
        {range.name === 'custom' && <CustomRange range={range} />}
        <Loaded query={query}>{(found) => <ReportView key={range.name} report={found} />}</Loaded>
      </div>
    </Page>
  )
}
