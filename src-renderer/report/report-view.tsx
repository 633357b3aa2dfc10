import { Coffee } from 'lucide-react'
import type { Need, Report } from '#shared/api/report'
import { reportMessages } from '#shared/messages/report'
import { foldIncidents, latestIncidents } from '#shared/report/fold'
import { joined, reportWords, roughly } from '#shared/report/words'
import type { ReportWords } from '#shared/report/words'
import { useLanguage, useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { EmptyState, Notice } from '../ui/feedback'
import { Card } from '../ui/layout'
import { StatusMark } from '../ui/status'
import { IncidentRow } from './incident-row'
import { SessionRow } from './session-row'
import { Shortened } from './shortened'

const FIRST = { needs: 6, sessions: 12, sessionsInFull: 6, incidents: 15 }

function NeedRow({ need: { tone, text, detail, since, session }, words }: { need: Need; words: ReportWords }) {
  const m = useMessages(reportMessages)
  return (
    <li className="report-row">
      <StatusMark tone={tone} size={16} />
      <div className="report-main">
        <a className="quiet-link" href={session ? hrefOf('sessions', { session }) : hrefOf('alerts')}>
          {text}
        </a>
        {detail && <p className="muted small report-clamp">{detail}</p>}
      </div>
      <span className="muted small report-aside">{m.since(words.time(since))}</span>
    </li>
  )
}

export function ReportView({ report }: { report: Report }) {
  const m = useMessages(reportMessages)
  const language = useLanguage()
  const words = reportWords(report, language)
  const { verdict, needs, gaps, cautions, sessions, leftOut } = report
  const incidents = foldIncidents(report.incidents)
  return (
    <>
      <div className="report-verdict">
        <StatusMark tone={verdict.tone} size={22} />
        <div>
          <p>{verdict.text}</p>
          <span className="muted small">{words.range}</span>
        </div>
      </div>
      {cautions.map((caution) => (
        <Notice key={caution} tone="warning">
          {caution}
        </Notice>
      ))}
      {needs.length > 0 && (
        <Card title={m.needs} flush>
          <Shortened items={needs} first={needs.slice(0, FIRST.needs)}>
            {(need, index) => <NeedRow key={index} need={need} words={words} />}
          </Shortened>
        </Card>
      )}
      {gaps.length > 0 && (
        <Notice tone="unknown" title={m.gapsTitle(roughly(report.unwatchedMs, language))}>
          <p>{joined([...gaps.map(words.gap), leftOut.gaps && m.more(leftOut.gaps)])}</p>
          <p className="muted small">{m.gapsHelp}</p>
        </Notice>
      )}
      {sessions.length > 0 && (
        <Card title={m.sessions} note={words.total(report.cost)} flush>
          <Shortened
            items={sessions}
            first={sessions.slice(0, FIRST.sessions)}
            note={leftOut.sessions && m.leftOutSessions(leftOut.sessions)}
          >
            {(session, index) => (
              <SessionRow key={session.id} session={session} words={words} brief={index >= FIRST.sessionsInFull} />
            )}
          </Shortened>
        </Card>
      )}
      {incidents.length > 0 && (
        <Card title={m.incidents} flush>
          <Shortened
            items={incidents}
            first={latestIncidents(incidents, FIRST.incidents)}
            note={leftOut.incidents && m.leftOutIncidents(leftOut.incidents)}
          >
            {(incident) => <IncidentRow key={incident.id} incident={incident} words={words} />}
          </Shortened>
        </Card>
      )}
      {sessions.length + incidents.length === 0 && (
        <Card>
          <EmptyState icon={Coffee} title={m.page.emptyTitle}>
            {m.page.emptyHelp}
          </EmptyState>
        </Card>
      )}
    </>
  )
}
