import type { Finding } from '#shared/api/setup'
import { idOf, listOf } from '#shared/config/rule-reading'
import type { Language } from '#shared/messages/define'
import { nightMessages } from '#shared/messages/night'
import { checkHeadline } from '#shared/wording/check-headline'
import { reword } from '#shared/wording/reword'
import type { Evening } from './evening'

const MAX_LISTED = 10
const page = 'checks'

export function* aboutChecks({ checks, app }: Evening, language: Language): Generator<Finding> {
  const t = nightMessages[language]
  const enabled = checks.filter(({ state }) => state !== 'disabled')
  if (enabled.length === 0) return yield { level: 'note', cause: t.noChecks, fix: t.switchOnFix, page }
  if (!app) return yield { level: 'note', cause: t.checksUnread(enabled.length), fix: t.checksUnreadFix }

  // Any agent can write a check that waits for trust.
  const findings = enabled
    .filter(({ state }) => state !== 'ok')
    .map(({ id, state, cause, reasons: [reason] }): Finding => ({
      level: cause === 'untrusted' ? 'note' : 'fault',
      cause:
        state === 'failing'
          ? t.failing(checkHeadline(id, reason, language))
          : t.unread(id, reword(reason ?? '', language)),
      fix: t.checkFix,
      page,
    }))
    .sort((a, b) => Number(b.level === 'fault') - Number(a.level === 'fault'))
  yield* findings.slice(0, MAX_LISTED)
  const next = findings[MAX_LISTED]
  if (next) yield { ...next, cause: t.more(findings.length - MAX_LISTED) }
  if (findings.length === 0) yield { level: 'ok', cause: t.checksOk(enabled.length) }
}

/** As for an interlock, the user's own check goes before a workspace's. Of several workspaces, the worst counts. */
function stateOf(id: string, checks: Evening['checks']) {
  const named = checks.filter((check) => check.id === id)
  const own = named.find(({ workspace }) => workspace === undefined)
  return (own ?? named.find(({ state }) => state !== 'ok') ?? named[0])?.state ?? 'missing'
}

export function* aboutInterlocks(
  { settings, checks, unstopped, app }: Evening,
  language: Language,
): Generator<Finding> {
  const t = nightMessages[language]
  const fixes = { missing: t.missingFix, disabled: t.switchOnFix, failing: t.shutFix, unknown: t.shutFix }
  for (const id of unstopped) yield { level: 'fault', cause: t.stopOwed(id), fix: t.stopOwedFix(id), page: 'alerts' }

  const { feedforward, watchOnly } = settings.plugin
  const interlocks = feedforward
    .map((rule, index) => ({ id: idOf(rule, index), needs: listOf(rule.unless), hasStop: rule.stop !== undefined }))
    .filter(({ needs }) => needs.length > 0)
  if (watchOnly && interlocks.length > 0)
    yield { level: 'fault', cause: t.watchOnly, fix: t.watchOnlyFix, page: 'settings' }
  for (const { id, needs, hasStop } of interlocks) {
    const findings = needs.flatMap((check): Finding[] => {
      const state = stateOf(check, checks)
      return state === 'ok' ? [] : [{ level: 'fault', cause: t.needs[state](id, check), fix: fixes[state], page }]
    })
    if (!hasStop) findings.push({ level: 'note', cause: t.noStop(id), fix: t.noStopFix, page })
    const why = app?.brokenStops.get(id)
    if (why)
      findings.push({ level: 'fault', cause: t.brokenStop(id, reword(why, language)), fix: t.brokenStopFix, page })
    yield* findings
    if (findings.length === 0 && !watchOnly && !unstopped.includes(id)) yield { level: 'ok', cause: t.interlockOk(id) }
  }
}
