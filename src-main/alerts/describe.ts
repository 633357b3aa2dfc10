import { win32 } from 'node:path'
import type { AlertDelivery, AlertView } from '#shared/api/alerts'
import { stageOf } from '#shared/budgets'
import { ALERT_KINDS } from '#shared/config/alerts'
import type { AlertKind } from '#shared/config/alerts'
import { formatCount, formatElapsed, formatMoney } from '#shared/format'
import { alertMessages } from '#shared/messages/alerts'
import { budgetMessages, budgetTitle } from '#shared/messages/budgets'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { checkHeadline } from '#shared/wording/check-headline'
import { describeEnding } from '#shared/request-words'
import { reword } from '#shared/wording/reword'
import { adviseOnAlarm, wordAlarm } from '#shared/wording/stops'
import { accountOf, MAX_LISTED } from './account'
import type { Account } from './account'
import type { Alert } from './alert'
import type { CheckFacts, Facts, Pause, Trouble } from './fault'
import { isThisComputer } from './hosts'
import { describeGuest } from './pipeline/guests'
import { endingWords } from './turn-ending'

/** Their call is only the latest that was made, and may have gone well. */
const AFTER_A_CALL = new Set<AlertKind>(['finished', 'error', 'died', 'stalled'])

export function listed(lines: string[], language: Language): string[] {
  const rest = lines.length - MAX_LISTED
  return rest > 1 ? [...lines.slice(0, MAX_LISTED), alertMessages[language].andMore(rest)] : lines
}

const baseName = (path: string) => win32.basename(path) || path

/** One line for all the checks that give the same reason. */
function sharedReasons(checks: CheckFacts[], language: Language): string[] {
  const t = alertMessages[language]
  const idsByReason = new Map<string, string[]>()
  for (const { id, reasons } of checks) {
    const reason = reasons.map((text) => reword(text, language)).join(t.semicolon)
    const ids = idsByReason.get(reason) ?? []
    idsByReason.set(reason, ids)
    ids.push(id)
  }
  const byName = new Intl.Collator(language, { numeric: true }).compare
  const lines = [...idsByReason].map(([reason, ids]) => {
    const names = listed(ids.sort(byName), language).join(t.comma)
    if (!reason) return names
    return reason.startsWith(`${names} `) ? reason : t.labelled(names, reason)
  })
  return listed(lines, language)
}

/** The title and first lines for the alert's most urgent cause. */
function headline(facts: Facts, checks: CheckFacts[], language: Language): [string, ...string[]] {
  const t = alertMessages[language]
  const { titles } = t
  const project = 'agent' in facts ? (facts.agent.project ?? baseName(facts.agent.cwd)) : ''
  const several = checks.length > 1
  const say = (text: string) => reword(text, language)
  const reasons = several ? sharedReasons(checks, language) : (checks[0]?.reasons.map(say) ?? [])
  switch (facts.kind) {
    case 'check': {
      const { id, host } = facts.check
      if (facts.symptom === 'offline') return [titles.offline, ...sharedReasons(checks, language)]
      if (!several) {
        const { symptom } = facts
        const title =
          symptom === 'lost' || symptom === 'silent' ? titles[symptom](id) : checkHeadline(id, reasons[0], language)
        const unsaid = reasons.filter((reason) => !title.endsWith(reason))
        return [title, ...unsaid, host && !isThisComputer(host) ? t.host(host) : '']
      }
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
      return [facts.file === null ? titles.rules : titles.file(baseName(facts.file)), ...facts.messages.map(say)]
    case 'device':
      return wordAlarm(facts.alarm, language)
    case 'computer': {
      const says = computerMessages[language]
      return [says[facts.absence ?? 'lost'](facts.computer), say(facts.cause), facts.wasAtWork ? says.wasAtWork : '']
    }
    case 'channel':
      return [titles[facts.trouble ?? 'channel'](facts.channel), say(facts.error)]
    case 'waiting':
      return [titles[facts.wants](project)]
    case 'finished': {
      const { amount, currency, unpricedModels } = facts.cost
      const { title, cause } = endingWords(facts, project, language)
      return [
        title,
        cause,
        t.finishedIn(formatElapsed(facts.durationMs, language), formatCount(facts.tokens)),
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
      const show = (value: number) => (unit === 'tokens' ? t.tokens(formatCount(value)) : formatMoney(value, unit))
      return [budgetTitle(facts.amount, facts.period, project, language), t.spent(show(used), show(limit))]
    }
    case 'interlock': {
      const title = titles.interlock[facts.effect === 'recorded' ? 'advised' : facts.effect]
      return [title(project, facts.interlock), say(facts.reason ?? ''), t.interlock(facts.rule)]
    }
  }
}

function troubleText({ what }: Pick<Trouble, 'what'>, language: Language): string {
  const t = alertMessages[language]
  if ('kind' in what) return headline(what, [], language)[0]
  if (what.type === 'failed') return checkHeadline(what.id, what.reason, language)
  return what.type === 'retry' ? t.retried(what.error) : t.slept
}

function pauseLine(pause: Pause, language: Language): string {
  const [t, budget] = [alertMessages[language].pause, budgetMessages[language]]
  if ('error' in pause) return (pause.state === 'failed' ? t.failed : budget.notResumed)(reword(pause.error, language))
  return pause.sessions || pause.state === 'resuming'
    ? budget.holding[pause.state](pause.sessions?.length ?? 1)
    : t[pause.state]
}

function adviceFor(facts: Facts, pause: Pause | undefined, language: Language): string {
  if (facts.kind === 'budget' && pause && pause.state !== 'failed')
    return pause.state === 'asked' || pause.state === 'confirmed' ? budgetMessages[language].pausedAdvice : ''
  if (facts.kind === 'budget' && stageOf(facts.amount) === 'near') return budgetMessages[language].nearAdvice
  const { advice, answerRequest } = alertMessages[language]
  if (facts.kind === 'waiting' && facts.request) return answerRequest(facts.request)
  if (facts.kind === 'finished') return endingWords(facts, '', language).advice ?? advice.finished
  if (facts.kind === 'computer') return computerMessages[language].lostAdvice
  if (facts.kind === 'device') return adviseOnAlarm(facts.alarm, language)
  if (facts.kind === 'channel' && facts.trouble) return advice[facts.trouble]
  return facts.kind === 'check' ? advice.check[facts.symptom] : advice[facts.kind]
}

function callLine(facts: Facts, language: Language): string {
  const { calls } = alertMessages[language]
  const [, tool, given = ''] = /^([^]+?)(?::(?: ([^]*))?)?$/.exec(('agent' in facts && facts.agent.call) || '') ?? []
  if (!tool) return ''
  if (facts.kind === 'waiting' && facts.wants === 'question') return given.trim() && calls.question(given)
  const made = facts.kind === 'waiting' ? calls.wanted : AFTER_A_CALL.has(facts.kind) ? calls.last : calls.tried
  return made(tool, given.trim())
}

/** The words of an alert, from its facts. Advice is for one that is open. */
export function word(
  account: Account,
  isOpen: boolean,
  language: Language,
): Pick<AlertView, 'title' | 'lines' | 'related'> {
  const t = alertMessages[language]
  const { lead, checks, overflow, passing, otherwise, count, pause, related } = account
  const titleOf = (facts: Facts) => headline(facts, 'check' in facts ? [facts.check] : [], language)[0]
  const names = (ids: string[]) => listed(ids, language).join(t.comma)
  const [title, ...details] = overflow
    ? [t.titles.overflow(overflow.count), ...overflow.first.map(titleOf)]
    : headline(lead, checks, language)
  const lines = [
    ...details,
    passing.length > 0 && t.passingAgain(names(passing)),
    !isOpen && otherwise.length > 0 && t.failingOtherwise(names(otherwise)),
    callLine(lead, language),
    lead.kind === 'waiting' && lead.answered && describeEnding(lead.answered, language),
    count > 1 && t.times(count),
    pause && isOpen && pauseLine(pause, language),
    isOpen && adviceFor(lead, pause, language),
  ]
  return {
    title,
    lines: lines.filter((line): line is string => Boolean(line)),
    related: related.map((trouble) => ({ at: trouble.at, text: troubleText(trouble, language) })),
  }
}

/** Its title, and in one line what that leaves unsaid. */
export function inBrief({ account, title, lines }: AlertRecord, language: Language): [title: string, cause?: string] {
  if (!account || !ALERT_KINDS.includes(account.lead.kind)) return [title, lines[0]]
  if (account.overflow) return [alertMessages[language].titles.overflow(account.overflow.count)]
  const [said, ...details] = headline(account.lead, account.checks, language)
  return [said, details.find(Boolean) ?? callLine(account.lead, language)]
}

/** An alert as the history keeps it. The records of version 0.1.0 have only their text. */
export type AlertRecord = AlertView & { account?: Account; deliveries?: AlertDelivery[] }

export function retell({ account, deliveries: _deliveries, ...view }: AlertRecord, language: Language): AlertView {
  const isKnown = account && ALERT_KINDS.includes(account.lead.kind)
  return isKnown ? { ...view, ...word(account, view.resolvedAt === null, language) } : view
}

/** `told` is the edition that the reader has had. */
export function describe(alert: Alert, language: Language, computer: string, told = Infinity): AlertView {
  if (alert.guest) return describeGuest(alert.guest)
  const { count, resolved } = alert
  const account = accountOf(alert, told)
  const { lead, checks } = account
  const agent = 'agent' in lead ? lead.agent : undefined
  return {
    id: alert.id,
    kind: lead.kind,
    severity: alert.severity,
    ...word(account, !resolved, language),
    place: agent && { session: agent.title ?? agent.session, project: agent.cwd, computer },
    waitingOnPerson: alert.waitingOnPerson,
    raisedAt: alert.raisedAt,
    resolvedAt: resolved && Math.max(resolved.at, alert.raisedAt),
    ending: resolved?.ending ?? null,
    acknowledgedAt: alert.acknowledgedAt,
    snoozedUntil: alert.snoozedUntil,
    muted: alert.muted,
    count,
    session: agent?.session ?? null,
    request: lead.kind === 'waiting' ? lead.request : undefined,
    paused: resolved || account.pause?.state === 'failed' ? undefined : account.pause?.sessions,
    checks: checks.map(({ key }) => key),
  }
}
