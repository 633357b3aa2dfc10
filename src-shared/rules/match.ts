import type { TimeLimit } from './machine'
import type { Rule } from './rule'
import type { Piece, Subject } from './subject'

export interface Match {
  rule: Rule
  /** The `allow` rule that lifts it. */
  allowedBy?: Rule
  /** It is taken to match because a pattern had to be stopped. */
  timedOut?: boolean
}

/** After this many stopped patterns, a call's remaining rules are taken to match untried. */
const MAX_TIMEOUTS = 3

const anyMatch = (patterns: RegExp[], texts: string[]): boolean =>
  patterns.some((regex) => texts.some((text) => regex.test(text)))

const isForTool = ({ tools }: Rule, { call }: Subject): boolean =>
  tools.length === 0 || tools.includes(call.tool.toLowerCase())

export const allowsFor = (rules: Rule[], subject: Subject): Rule[] =>
  rules.filter((rule) => rule.action === 'allow' && isForTool(rule, subject))

export const covers = (allow: Rule, piece: Piece): boolean =>
  (allow.patterns.length === 0 || anyMatch(allow.patterns, piece)) && !anyMatch(allow.except, piece)

const hits = ({ patterns }: Rule, whole: string[], pieces: Piece[]): boolean =>
  patterns.length === 0 || anyMatch(patterns, whole) || pieces.some((piece) => anyMatch(patterns, piece))

/** An exception lifts a rule only if the rule does not match what is left of the command without it. */
function matchRule(rule: Rule, allows: Rule[], subject: Subject): Match | false {
  const { whole, pieces } = subject
  if (!hits(rule, whole, pieces)) return false
  const stillHits = (left: Piece[]) =>
    left.length === pieces.length || (left.length > 0 && hits(rule, subject.wholeWith(left), left))

  const unexcepted = pieces.filter((piece) => !anyMatch(rule.except, piece))
  if (!stillHits(unexcepted)) return false
  if (stillHits(unexcepted.filter((piece) => !allows.some((allow) => covers(allow, piece))))) return { rule }
  return { rule, allowedBy: allows.find((allow) => unexcepted.some((piece) => covers(allow, piece))) }
}

/** The rules, other than `allow` rules, that a call sets off. */
export function matchRules(rules: Rule[], subject: Subject, timeLimit: TimeLimit): Match[] {
  const candidates = rules.filter((rule) => rule.action !== 'allow' && isForTool(rule, subject))
  if (candidates.length === 0) return []
  const allows = allowsFor(rules, subject)
  // Read here, so that the time limit is spent on the user's patterns alone.
  void [subject.whole, subject.pieces]

  // Each limit starts a thread, so the rules share one. A rule is blamed only when it had a limit to itself.
  const results: (Match | false)[] = []
  const tryTheRest = () => {
    for (const rule of candidates.slice(results.length)) results.push(matchRule(rule, allows, subject))
  }
  let timeouts = 0
  for (let next = candidates[0]; next; next = candidates[results.length]) {
    if (timeouts < MAX_TIMEOUTS) timeLimit(tryTheRest)
    if (candidates[results.length] !== next) continue
    results.push({ rule: next, timedOut: true })
    timeouts++
  }
  return results.filter((match) => match !== false)
}

/** Whether an interlock names one of the call's commands in `except`. */
export function isInterlockException(rules: Rule[], subject: Subject, timeLimit: TimeLimit): boolean {
  const exceptions = rules.flatMap((rule) => (rule.unless.length > 0 ? rule.except : []))
  if (exceptions.length === 0) return false
  const { pieces } = subject
  return timeLimit(() => pieces.some((piece) => anyMatch(exceptions, piece))) === true
}
