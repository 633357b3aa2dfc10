import { named } from '../quote'
import { appFacts, CHECK_PREFIX, checkFacts, checkLine, checkLines, checkSummary } from './check-facts'
import type { CheckFact, ChecksView } from './check-facts'
import { environmentFacts, GIT_KEY } from './environment-facts'
import { isUrgent, newsIn, remember } from './memory'
import type { Fact, Memory } from './memory'
import type { Environment } from './probe'
import { aged, compose } from './wording'
import type { Wording } from './wording'

const PUSH_CHECK_CHARS = 2000
const TOOL_CHECK_CHARS = 8000
const MAX_CHANGE_LINES = 12
/** More than a report has room for. Listing some that are well would only delay the answer about another. */
const CROWD = 100

/** All that is known at one moment. */
export interface Situation {
  wording: Wording
  environment: Environment
  checks: ChecksView
  interlocks?: Fact
  reminderMs: number
  /** The line of this computer's own readings, when the app cannot give them. */
  computer?: string
}

export interface Report {
  text: string
  /** It holds something that the session had not been told. */
  changed: boolean
  /** Records that the model has it. */
  markTold(): void
}

const shown = <F extends Fact>(facts: F[]) => facts.filter((fact) => !fact.silent)
const isWell = ({ standing }: CheckFact) => standing === 'ok' || standing === 'disabled'
const linesOf = (facts: Fact[]) => shown(facts).map((fact) => fact.line())

/** What one session has been told, and so what it is to be told next. It does no I/O and reads no clock. */
export function createBriefing(isSubagent: boolean) {
  const memory: Memory = new Map()
  let hasFullReport = false
  let toldAt = 0

  function factsOf({ wording, environment, checks }: Situation, brief: boolean) {
    return {
      place: environmentFacts(wording, environment, brief),
      app: appFacts(wording, checks, brief),
      checks: checkFacts(wording, checks, brief),
    }
  }

  function removedChecks({ checks: { app } }: Situation, checks: CheckFact[]): string[] {
    const present = new Set(checks.map((check) => check.key))
    const isRemoved = (key: string) => key.startsWith(CHECK_PREFIX) && !present.has(key) && memory.get(key)?.label
    return app === 'open' ? [...memory.keys()].filter(isRemoved) : []
  }

  function changeLines({ wording }: Situation, news: Fact[], removed: string[] = []): string[] {
    const lines = [
      ...news.map((fact) => fact.line(memory.get(fact.key))),
      ...removed.map((key) => aged(wording, wording.t.removed(named(memory.get(key)?.label ?? '')), 0)),
    ]
    const left = lines.length - MAX_CHANGE_LINES
    return left > 1 ? [...lines.slice(0, MAX_CHANGE_LINES), aged(wording, wording.t.linesNotShown(left), 0)] : lines
  }

  function record({ wording: { now }, reminderMs }: Situation, facts: Fact[], removed: string[] = []) {
    remember(memory, facts, now, reminderMs)
    for (const key of removed) memory.delete(key)
    toldAt = now
  }

  return {
    get hasFullReport() {
      return hasFullReport
    },

    /** The model no longer has what it was told. */
    forget() {
      memory.clear()
      hasFullReport = false
    },

    /** The message for this step, if one is due. It counts as told. */
    push(situation: Situation): string | undefined {
      const { wording, reminderMs, computer } = situation
      const { now } = wording
      const { place, app, checks } = factsOf(situation, isSubagent)
      const rules = situation.interlocks ? [situation.interlocks] : []
      const all = [...place, ...app, ...checks, ...rules]

      if (!hasFullReport) {
        memory.clear()
        record(situation, all)
        hasFullReport = true
        const listed = checkLines(wording, shown(checks), PUSH_CHECK_CHARS)
        return compose(wording, 'full', [
          ...linesOf([...place, ...app]),
          ...listed,
          ...linesOf(rules),
          ...(computer ? [computer] : []),
        ])
      }

      remember(
        memory,
        all.filter((fact) => fact.silent && !memory.has(fact.key)),
        now,
        reminderMs,
      )
      const news = newsIn(memory, [...app, ...rules, ...place])
      const checkNews = newsIn(memory, checks)
      const removed = removedChecks(situation, checks)
      const isReminderDue = !isSubagent && Math.abs(now - toldAt) >= reminderMs
      const isDue = checkNews.length + removed.length > 0 || news.some((fact) => isUrgent(memory, fact, now))
      if (!isDue && !isReminderDue) return undefined

      // What was held back goes along, so that whatever a message leaves out is unchanged.
      const lines = [...changeLines(situation, news, removed), ...checkLines(wording, checkNews, PUSH_CHECK_CHARS)]
      record(situation, [...news, ...checkNews], removed)
      if (lines.length > 0) return compose(wording, 'update', lines)
      const standing = linesOf([...place.filter((fact) => fact.key === GIT_KEY), ...app.slice(0, 1)])
      return compose(wording, 'heartbeat', [
        ...standing,
        ...(checks.length > 0 ? [checkSummary(wording, checks, situation.checks.app)] : []),
      ])
    },

    environmentReport(situation: Situation): Report {
      const { place } = factsOf(situation, false)
      const own = isSubagent ? factsOf(situation, true).place : place
      const news = newsIn(memory, own)
      const lines = place.flatMap((fact) => {
        const isNews = news.includes(fact)
        // The line of a change in the tools lists only those that changed.
        return fact.silent && !isNews
          ? []
          : fact.line(isNews && fact.key !== 'tools' ? memory.get(fact.key) : undefined)
      })
      return {
        text: compose(situation.wording, 'environment', lines),
        changed: news.length > 0,
        markTold: () => record(situation, own),
      }
    },

    /** Every check, `id` first and at length, then what has changed in the environment. `awaited`: those of a wait. */
    checksReport(
      situation: Situation,
      id: string | undefined,
      notes: string[],
      awaited?: string[],
    ): Report & { healthy: boolean } {
      const { wording, computer, checks: view } = situation
      const all = factsOf(situation, false)
      const { app, checks } = all
      const own = isSubagent ? factsOf(situation, true) : all
      const news = newsIn(memory, own.place)
      const removed = removedChecks(situation, checks)
      const asked = checks.filter((check) => check.reading.id === id)
      const others = checks.filter((check) => check.reading.id !== id)
      const isNarrow = others.length > CROWD && (asked.length > 0 || awaited !== undefined)
      const wanted = new Set(awaited)
      const isListed = (check: CheckFact) => !isNarrow || !isWell(check) || wanted.has(check.reading.id)
      const unlisted = others.filter((check) => !isListed(check))
      const lines = [
        ...notes,
        ...linesOf(app),
        ...(checks.length === 0 && view.app === 'open' ? [wording.t.noChecks] : []),
        ...asked.map((check) => checkLine(wording, check, true)),
        ...checkLines(
          wording,
          others.filter(isListed),
          asked.length > 0 ? PUSH_CHECK_CHARS : TOOL_CHECK_CHARS,
          unlisted,
        ),
        ...(computer ? [computer] : []),
        ...changeLines(situation, news, removed),
      ]
      return {
        text: compose(wording, 'checks', lines),
        changed: news.length + removed.length + newsIn(memory, [...own.app, ...own.checks]).length > 0,
        healthy: view.app === 'open' && view.problems.length === 0 && checks.every(isWell),
        markTold: () => record(situation, [...news, ...own.app, ...own.checks], removed),
      }
    },
  }
}

export type Briefing = ReturnType<typeof createBriefing>
