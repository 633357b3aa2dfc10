import type { EndingFacts } from '#shared/api/progress'
import type { Incident, Need, Report, ReportTone, Span } from '#shared/api/report'
import type { Language } from '#shared/messages/define'
import { progressMessages } from '#shared/messages/progress'
import { reportMessages } from '#shared/messages/report'
import { closingWords, endingCause } from '#shared/progress-text'
import { projectNamer } from '#shared/project-name'
import { roughly, standingOf } from '#shared/report/words'
import { DAY, SECOND } from '#shared/time'
import { MAX_STEPS } from '../history/queries/report-incidents'
import type { SessionsFacts } from '../history/queries/report-sessions'
import type { Told } from './incidents'

const MAX_GAPS = 10
const GRAVITY: ReportTone[] = ['critical', 'waiting', 'paused', 'warning', 'idle', 'info']

export interface Reading extends Span {
  now: number
  language: Language
  keepDays: number
  /** What is known to be wrong with the history, in any language. */
  cautions: string[]
}

const lengthOf = ({ from, to }: Span) => to - from

/** The kinds of alert that the session's own line stands for. */
const toldBy = (facts: EndingFacts | null) => [
  'waiting',
  'error',
  'died',
  ...(facts?.stuck ? ['stuck'] : []),
  ...(facts?.check ? ['interlock'] : []),
]

function needsOf(
  facts: SessionsFacts,
  { incidents, openKinds }: Told,
  nameOf: (cwd: string) => string,
  language: Language,
): Need[] {
  const open = incidents.filter(({ resolvedAt }) => resolvedAt === null)
  const told = new Set<Incident>()
  const ofSessions = facts.sessions.flatMap((session): Need[] => {
    if (!session.unattended) return []
    const { id, title, cwd, endingFacts, since } = session
    const alerts = open.filter((one) => one.session === id && toldBy(endingFacts).includes(openKinds.get(one.id)!))
    for (const alert of alerts) told.add(alert)
    const cause = endingCause(endingFacts, language) ?? alerts[0]?.detail
    const [tone, label] = standingOf(session, language)
    const text = progressMessages[language].labelled(title ?? (nameOf(cwd) || id), label)
    return [
      {
        tone,
        text,
        detail: (session.ending !== 'asked' && cause) || (endingFacts && closingWords(session, language)),
        since,
        session: id,
      },
    ]
  })
  const ofAlerts = open
    .filter((incident) => !told.has(incident))
    .map(({ tone, title, detail, raisedAt, session }): Need => ({
      tone,
      text: title,
      detail,
      since: raisedAt,
      session,
    }))
  const rank = ({ tone }: Need) => GRAVITY.indexOf(tone)
  return [...ofAlerts, ...ofSessions].sort((a, b) => rank(a) - rank(b) || b.since - a.since)
}

function verdictOf(
  report: Omit<Report, 'verdict'>,
  counts: SessionsFacts['counts'],
  language: Language,
): Report['verdict'] {
  const m = reportMessages[language].verdict
  const { needs, unwatchedMs, cautions } = report
  const incidents = report.incidents.length + report.leftOut.incidents
  const isInDoubt = unwatchedMs > 0 || cautions.length > 0
  const isEmpty = counts.all + incidents === 0
  if (isEmpty && unwatchedMs >= lengthOf(report)) return { tone: 'unknown', text: m.sentence(m.unwatched, []) }
  // Records of version 0.1.0 do not say how a session ended.
  const isJudged = counts.judged + counts.going === counts.all
  const parts = [
    counts.all > 0 && (isJudged ? m.sessions(counts.finished, counts.all) : m.ran(counts.all)),
    !isJudged && counts.finished > 0 && m.finished(counts.finished),
    counts.going > 0 && m.going(counts.going),
    incidents > 0 && m.incidents(incidents),
    unwatchedMs > 0 && m.gap(roughly(unwatchedMs, language)),
  ].filter((part) => part !== false)
  const calm = isInDoubt ? m.noneKnown : isEmpty ? m.quiet : m.noNeeds
  const isClean = incidents === 0 && counts.finished + counts.going === counts.all
  const tone = needs[0]?.tone ?? (isInDoubt ? 'unknown' : isClean ? 'ok' : 'info')
  return { tone, text: m.sentence(needs.length > 0 ? m.needs(needs.length) : calm, parts) }
}

export function buildReport(facts: SessionsFacts, told: Told, reading: Reading): Report {
  const { from, to, now, language, keepDays } = reading
  const m = reportMessages[language].cautions
  const nameOf = projectNamer(facts.sessions.map(({ cwd }) => cwd))

  // What has aged out of the history was not unwatched.
  const keptFrom = now - keepDays * DAY
  const gaps = facts.gaps
    .map((gap) => ({ from: Math.max(gap.from, keptFrom), to: gap.to }))
    .filter((gap) => lengthOf(gap) >= SECOND)
  const longest = gaps.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_GAPS)

  const report = {
    from,
    to,
    needs: needsOf(facts, told, nameOf, language),
    gaps: gaps.filter((gap) => longest.includes(gap)),
    unwatchedMs: gaps.reduce((sum, gap) => sum + lengthOf(gap), 0),
    cautions: [
      ...reading.cautions,
      ...(from < keptFrom - DAY / 24 ? [m.forgotten(keepDays)] : []),
      ...(told.crowded ? [m.crowded(MAX_STEPS)] : []),
    ],
    sessions: facts.sessions.map(({ unattended: _unattended, since: _since, ...session }) => ({
      ...session,
      project: nameOf(session.cwd),
    })),
    incidents: told.incidents,
    cost: facts.cost,
    leftOut: {
      sessions: facts.counts.all - facts.sessions.length,
      incidents: told.leftOut,
      gaps: gaps.length - longest.length,
    },
  }
  return { verdict: verdictOf(report, facts.counts, language), ...report }
}
