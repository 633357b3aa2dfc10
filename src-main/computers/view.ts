import type { Overall, Summary } from '#shared/api/app'
import type { ComputerView } from '#shared/api/computers'
import { absenceOf } from '#shared/computer-absence'
import { labelled } from '#shared/computer-ids'
import type { ComputerConfig } from '#shared/config/computers'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import type { SharedSummary } from '#shared/wire/relay-rows'
import type { Link } from './near/link'
import { compareVersions } from './versions'

const MOST_PRESSING_FIRST: Overall[] = ['critical', 'waiting', 'warning', 'unknown', 'working', 'ok']

/** Lost is never healthy. */
export function summaryOf(id: string, link: Link | undefined, language: Language): SharedSummary {
  const t = computerMessages[language]
  if (link?.state !== 'connected' || !link.mirror.summary) {
    const headline = link?.state === 'lost' ? t[absenceOf(link.fault)](id) : t.connecting(id)
    return { overall: 'unknown', headline, problems: [], cautions: [], healthy: false }
  }
  const { summary, leftOut } = link.mirror
  return leftOut ? { ...summary, cautions: [...summary.cautions, t.leftOut(leftOut)] } : summary
}

export function viewOf(
  row: ComputerConfig,
  link: Link | undefined,
  language: Language,
  startedAt: number,
): ComputerView {
  const { id, enabled, host, command } = row
  const { overall, headline } = summaryOf(id, link, language)
  return {
    id,
    // Arguments may hold a secret, and the link token may ask.
    target: host ?? [command].flat()[0] ?? '',
    state: enabled ? (link?.state ?? 'connecting') : 'off',
    since: link?.since ?? startedAt,
    version: link?.hello?.version ?? null,
    hostname: link?.hello?.hostname ?? null,
    overall,
    headline: enabled ? headline : computerMessages[language].off(id),
    ...compareVersions(id, link?.hello?.version, language),
    trouble: link?.fault?.view(language) ?? null,
  }
}

export interface Other {
  computer: string
  isConnected: boolean
  summary: Summary
}

/** Names computers, because a headline may end in a count of its own. */
function withMoreOn(headline: string, computers: string[], language: Language): string {
  const t = computerMessages[language]
  if (computers.length > 1) return t.moreOnSeveral(headline, computers.length)
  return computers[0] ? t.moreOn(headline, computers[0]) : headline
}

/** The most pressing thing on any computer. */
export function mergeSummaries(own: Summary, others: Other[], language: Language): Summary {
  const all = [
    { ...own, computer: '' },
    ...others.map(({ summary, ...where }) => ({
      computer: where.computer,
      overall: summary.overall,
      headline: where.isConnected ? labelled(summary.headline, where) : summary.headline,
      problems: summary.problems.map((text) => labelled(text, where)),
      cautions: summary.cautions.map((text) => labelled(text, where)),
    })),
  ]
  const overall = MOST_PRESSING_FIRST.find((one) => all.some((summary) => summary.overall === one))!
  const [first, ...alike] = all.filter((summary) => summary.overall === overall)
  const elsewhere = overall === 'ok' ? [] : alike.map(({ computer }) => computer)
  return {
    overall,
    headline: withMoreOn(first!.headline, elsewhere, language),
    problems: all.flatMap(({ problems }) => problems),
    cautions: all.flatMap(({ cautions }) => cautions),
  }
}
