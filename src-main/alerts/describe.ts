import { win32 } from 'node:path'
import type { AlertView } from '#shared/api/alerts'
import type { AlertKind } from '#shared/config/alerts'
import { formatElapsed, formatMoney } from '#shared/format'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import { byUrgency, membersOf } from './alert'
import type { Alert, Member } from './alert'
import { agentOf, checkOf } from './fault'
import type { CheckFacts, Facts, Fault, Trouble } from './fault'
import { isThisComputer } from './hosts'
import { OVERFLOW } from './pipeline/group'

const MAX_LISTED = 50
/** Their call is only the latest that was made, and may have gone well. */
const AFTER_A_CALL = new Set<AlertKind>(['finished', 'error', 'died', 'stalled'])

export function listed(lines: string[], language: Language): string[] {
  const rest = lines.length - MAX_LISTED
  return rest > 1 ? [...lines.slice(0, MAX_LISTED), alertMessages[language].andMore(rest)] : lines
}

const baseName = (path: string) => win32.basename(path) || path

/** One entry for each check, with the reasons of all its faults. */
function checksOf(faults: Fault[]): CheckFacts[] {
  const byKey = new Map<string, CheckFacts>()
  for (const check of faults.flatMap((fault) => checkOf(fault) ?? [])) {
    const reasons = new Set([...(byKey.get(check.key)?.reasons ?? []), ...check.reasons])
    byKey.set(check.key, { ...check, reasons: [...reasons] })
  }
  return [...byKey.values()]
}

/** One line for all the checks that give the same reason. */
function sharedReasons(checks: CheckFacts[], language: Language): string[] {
  const t = alertMessages[language]
  const idsByReason = new Map<string, string[]>()
  for (const { id, reasons } of checks) {
    const reason = reasons.join(t.semicolon)
    const ids = idsByReason.get(reason) ?? []
    idsByReason.set(reason, ids)
    ids.push(id)
  }
  const byName = new Intl.Collator(language, { numeric: true }).compare
  const lines = [...idsByReason].map(([reason, ids]) => {
    const names = listed(ids.sort(byName), language).join(t.comma)
    return reason ? t.labelled(names, reason) : names
  })
  return listed(lines, language)
}

/** The title and first lines for the alert's most urgent cause. */
function headline(facts: Facts, checks: CheckFacts[], language: Language): [string, ...string[]] {
  const t = alertMessages[language]
  const { titles } = t
  const project = 'agent' in facts ? baseName(facts.agent.cwd) : ''
  const several = checks.length > 1
  const reasons = several ? sharedReasons(checks, language) : (checks[0]?.reasons ?? [])
  switch (facts.kind) {
    case 'check': {
      const { id, host } = facts.check
      if (facts.symptom === 'offline') return [titles.offline, ...sharedReasons(checks, language)]
      const title = facts.symptom === 'lost' ? titles.lost(id) : titles.failing(id)
      if (!several) return [title, ...reasons, host && !isThisComputer(host) ? t.host(host) : '']
      const oneHost = host !== undefined && checks.every((check) => check.host === host)
      if (oneHost) return [titles.hostFailing(host, checks.length), ...reasons]
      const hosts = [...new Set(checks.flatMap((check) => check.host ?? []))]
      return [
        titles.failingWith(id, checks.length - 1),
        ...reasons,
        hosts.length ? t.host(listed(hosts, language).join(t.comma)) : '',
      ]
    }
    case 'unstable':
      return [titles.unstable(facts.check.id, checks.length), ...(several ? [] : [t.flapping]), ...reasons]
    case 'stale':
      return [titles.stale(facts.check.id, checks.length), ...reasons]
    case 'trust':
      return [titles.trust(facts.check.id, checks.length), ...reasons, t.project(facts.check.workspace ?? '')]
    case 'file':
      return [facts.file === null ? titles.rules : titles.file(baseName(facts.file)), ...facts.messages]
    case 'channel':
      return [titles.channel(facts.channel), facts.error]
    case 'waiting':
      return [titles[facts.wants](project)]
    case 'finished': {
      const { amount, currency, unpricedModels } = facts.cost
      return [
        (facts.completed ? titles.finished : titles.stopped)(project),
        t.finishedIn(formatElapsed(facts.durationMs, language), facts.tokens.toLocaleString(language)),
        amount === null ? '' : t.cost(formatMoney(amount, currency)),
        unpricedModels.length ? t.unpriced(unpricedModels.join(', ')) : '',
      ]
    }
    case 'error':
      return [titles.error(project), facts.message]
    case 'stuck':
    case 'struggling':
    case 'died':
      return [titles[facts.kind](project)]
    case 'stalled':
      return [titles.stalled(project), t.silentFor(formatElapsed(facts.silentMs, language))]
    case 'loss':
      return [titles.loss(project), t.lost(facts.lost, facts.calls)]
    case 'budget': {
      const { used, limit, unit } = facts.amount
      const show = (value: number) =>
        unit === 'tokens' ? t.tokens(value.toLocaleString(language)) : formatMoney(value, unit)
      const title = facts.period === 'day' ? titles.dayBudget : titles.sessionBudget(project)
      return [title, t.spent(show(used), show(limit))]
    }
    case 'interlock': {
      const held = t.interlocked[facts.effect === 'recorded' ? 'advised' : facts.effect]
      return [titles.interlock(project, facts.rule), held(facts.interlock), facts.reason ?? '']
    }
  }
}

function troubleText({ what }: Trouble, language: Language): string {
  const t = alertMessages[language]
  if ('kind' in what) return headline(what, [], language)[0]
  if (what.type === 'failed') return t.labelled(what.id, what.reason)
  return what.type === 'retry' ? t.retried(what.error) : t.slept
}

function adviceFor(fault: Fault, language: Language): string {
  const { advice } = alertMessages[language]
  const { facts } = fault
  return facts.kind === 'check' ? advice.check[facts.symptom] : advice[facts.kind]
}

/** `told` is the edition that the reader has had. What has come and gone since then is named too. */
export function describe(alert: Alert, language: Language, computer: string, told = Infinity): AlertView {
  const t = alertMessages[language]
  const { count, resolved } = alert
  const all = membersOf(alert).sort((a, b) => Number(Boolean(a.ending)) - Number(Boolean(b.ending)) || byUrgency(a, b))
  const shown = resolved ? all.sort(byUrgency) : all.filter(({ ending, edition }) => !ending || edition > told)
  const faults = shown.map(({ fault }) => fault)
  // The latest news leads among faults of one urgency, so that a second agent's alert is about that agent.
  const lead = (shown[0] as Member).fault
  const checks = checksOf(faults)
  const failing = new Set(shown.flatMap(({ fault, ending }) => (ending ? [] : checkOf(fault)?.key)))
  const idsOf = (members: Member[]) =>
    listed(
      checksOf(members.map(({ fault }) => fault)).map(({ id }) => id),
      language,
    ).join(t.comma)
  const recovered = all.filter(
    ({ ending, fault }) => ending === 'recovered' && checkOf(fault) && !failing.has(checkOf(fault)?.key),
  )
  const isUntold = ({ edition, backIn }: Member) => edition > told || (!resolved && backIn === alert.news.edition)
  // Its last runs were failures all the same, of another kind.
  const otherwise = recovered.filter(({ fault }) => fault.runs?.overall.failed)
  const passing = recovered.filter((member) => isUntold(member) && !member.fault.runs?.overall.failed)
  const agent = agentOf(lead)
  const { kind } = lead.facts
  const pause = faults.find((fault) => fault.pause)?.pause
  const titleOf = (fault: Fault) => headline(fault.facts, checksOf([fault]), language)[0]
  const [title, ...details] = alert.id.endsWith(OVERFLOW)
    ? [t.titles.overflow(faults.length), ...faults.slice(0, MAX_LISTED).map(titleOf)]
    : headline(lead.facts, checks, language)
  const lines = [
    ...details,
    passing.length > 0 && t.passingAgain(idsOf(passing)),
    resolved && otherwise.length > 0 && t.failingOtherwise(idsOf(otherwise)),
    agent?.call && (AFTER_A_CALL.has(kind) ? t.lastCall : t.call)(agent.call),
    count > 1 && t.times(count),
    pause && !resolved && (pause.state === 'failed' ? t.pause.failed(pause.error) : t.pause[pause.state]),
    !resolved && adviceFor(lead, language),
  ]
  return {
    id: alert.id,
    kind,
    severity: alert.severity,
    title,
    lines: lines.filter((line): line is string => Boolean(line)),
    place: agent && { session: agent.title ?? agent.session, project: agent.cwd, computer },
    related: alert.related.map((trouble) => ({ at: trouble.at, text: troubleText(trouble, language) })),
    waitingOnPerson: alert.waitingOnPerson,
    raisedAt: alert.raisedAt,
    resolvedAt: resolved && Math.max(resolved.at, alert.raisedAt),
    ending: resolved?.ending ?? null,
    acknowledgedAt: alert.acknowledgedAt,
    snoozedUntil: alert.snoozedUntil,
    muted: alert.muted,
    count,
    session: agent?.session ?? null,
    checks: checks.map(({ key }) => key),
  }
}
