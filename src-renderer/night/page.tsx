import { ArrowRight } from 'lucide-react'
import type { Finding } from '#shared/api/setup'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { nightMessages } from '#shared/messages/night'
import { SECOND } from '#shared/time'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf } from '../store/route'
import { Loaded, Notice } from '../ui/feedback'
import { Card, Page } from '../ui/layout'
import { StatusMark } from '../ui/status'
import './night.css'

/** The worst first. */
const TONES = { fault: 'critical', note: 'warning', ok: 'ok' } as const
const LEVELS = Object.keys(TONES) as Finding['level'][]

function Row({ finding: { level, cause, fix, page } }: { finding: Finding }) {
  const { pages } = useMessages(shellMessages)
  return (
    <li className="finding">
      <StatusMark tone={TONES[level]} size={16} />
      <div className="wrap">
        <p>{cause}</p>
        {fix && <p className="muted small">{fix}</p>}
      </div>
      {page && (
        <a className="button" data-small href={hrefOf(page)}>
          {pages[page]}
          <ArrowRight aria-hidden />
        </a>
      )}
    </li>
  )
}

function Findings({ findings }: { findings: Finding[] }) {
  const m = useMessages(nightMessages)
  const isLive = useLive()
  const groups = LEVELS.map((level) => ({
    level,
    found: findings.filter((finding) => finding.level === level),
  })).filter(({ found }) => found.length > 0)
  const [worst] = groups
  return (
    <>
      {worst && isLive && <Notice tone={TONES[worst.level]} title={m.verdicts[worst.level](worst.found.length)} />}
      {groups.map(({ level, found }) => (
        <Card key={level} title={m.groups[level]} flush>
          <ul className="list">
            {found.map((finding, index) => (
              <Row key={index} finding={finding} />
            ))}
          </ul>
        </Card>
      ))}
    </>
  )
}

export default function NightPage() {
  const topics = ['app', 'alerts', 'checks', 'devices', 'settings', 'setup'] as const
  const query = useQuery('app.night', {}, { topics: [...topics], throttleMs: SECOND, pollMs: 15 * SECOND })
  return (
    <Page title={useMessages(nightMessages).title}>
      <Loaded query={query}>{(findings) => <Findings findings={findings} />}</Loaded>
    </Page>
  )
}
