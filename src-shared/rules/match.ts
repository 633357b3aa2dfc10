import type { Machine, TimeLimit } from './machine'
import type { Piece } from './pieces'
import { runsOf, sightingsOf } from './programs/sightings'
import type { Sighting } from './programs/sightings'
import type { Run } from './programs/run'
import type { Rule } from './rule'
import { inTime, plainSearch, whileQuick } from './search'
import type { Search } from './search'
import type { Subject } from './subject'

export interface Match {
  rule: Rule
  /** The `allow` rule that lifts it. */
  allowedBy?: Rule
  /** It is taken to match because a pattern had to be stopped. */
  timedOut?: boolean
  /** The command by which it runs one of the rule's `programs`. */
  sighting?: Sighting
}

/** After this many stopped patterns, a call's remaining rules are taken to match untried. */
const MAX_TIMEOUTS = 3
const SAYS_WHAT_IS_ABSENT = /\(\?<?!/
const NAMES_A_DOLLAR = /\\\$|\[[^\]]*\$/
const SUBSTITUTION = /[$<>]\(|`/

const anyMatch = (patterns: RegExp[], texts: string[], search: Search): boolean =>
  patterns.some((regex) => texts.some((text) => search(regex, text) >= 0))

/** Whether one of the patterns surely describes the command, as it must to lift a rule. */
function describes(patterns: RegExp[], piece: Piece, search: Search): boolean {
  if (patterns.length === 0) return false
  const { known, open } = piece.sure()
  if (anyMatch(patterns, known, search)) return true
  return patterns.some((regex) => {
    // "Anything but move" cannot be said of `$verb`, or of `"move"` in its quotes.
    if (SAYS_WHAT_IS_ABSENT.test(regex.source) && !NAMES_A_DOLLAR.test(regex.source)) return false
    return open.some((text) => {
      // What is inside a substitution is another command.
      const [at, inner] = [search(regex, text), text.search(SUBSTITUTION)]
      return at >= 0 && (inner < 0 || at <= inner)
    })
  })
}

const isForTool = ({ tools }: Rule, { call }: Subject): boolean =>
  tools.length === 0 || tools.includes(call.tool.toLowerCase())

export const allowsFor = (rules: Rule[], subject: Subject): Rule[] =>
  rules.filter((rule) => rule.action === 'allow' && isForTool(rule, subject))

export const covers = ({ patterns, except }: Rule, piece: Piece, search: Search): boolean =>
  (patterns.length === 0 || describes(patterns, piece, search)) && !anyMatch(except, piece.seen, search)

/** An exception lifts a rule only if the rule does not match what is left of the command without it. */
function matchPatterns(rule: Rule, allows: Rule[], subject: Subject, search: Search): Match | false {
  const { patterns, except, unless } = rule
  const { pieces } = subject
  if (patterns.length > 0 && !anyMatch(patterns, subject.texts, search)) return false
  const stillHits = (left: Piece[]) => {
    if (left.length === 0 || left.length === pieces.length) return left.length === pieces.length
    // The command that stops a device must not be refused for the `echo` after it.
    const acting = unless.length > 0 ? subject.withoutMentions(left) : left
    return patterns.length === 0 || anyMatch(patterns, subject.textsWith(acting), search)
  }

  const unexcepted = pieces.filter((piece) => !describes(except, piece, search))
  if (!stillHits(unexcepted)) return false
  if (stillHits(unexcepted.filter((piece) => !allows.some((allow) => covers(allow, piece, search))))) return { rule }
  return { rule, allowedBy: allows.find((allow) => unexcepted.some((piece) => covers(allow, piece, search))) }
}

/** An exception covers a run, or the command whose script it is in. */
function matchPrograms(rule: Rule, allows: Rule[], runs: Run[], search: Search): Match | false {
  let lifted: Match | false = false
  for (const { sighting, pieces } of sightingsOf(rule.programs, runs)) {
    if (pieces.some((piece) => describes(rule.except, piece, search))) continue
    const allowedBy = allows.find((allow) => pieces.some((piece) => covers(allow, piece, search)))
    if (!allowedBy) return { rule, sighting }
    lifted ||= { rule, sighting, allowedBy }
  }
  return lifted
}

const readsTexts = ({ patterns, programs }: Rule): boolean => patterns.length > 0 || programs.length === 0

function matchRule(rule: Rule, allows: Rule[], subject: Subject, runs: Run[], search: Search): Match | false {
  const byProgram = matchPrograms(rule, allows, runs, search)
  if ((byProgram && !byProgram.allowedBy) || !readsTexts(rule)) return byProgram
  return matchPatterns(rule, allows, subject, search) || byProgram
}

/** The rules, other than `allow` rules, that a call sets off. */
export function matchRules(rules: Rule[], subject: Subject, machine: Machine): Match[] {
  const candidates = rules.filter((rule) => rule.action !== 'allow' && isForTool(rule, subject))
  if (candidates.length === 0) return []
  const allows = allowsFor(rules, subject)
  // Read here, so that the time limit is spent on the user's patterns alone.
  if (candidates.some(readsTexts)) void subject.texts
  const programs = candidates.flatMap((rule) => rule.programs)
  const runs = programs.length > 0 ? runsOf(programs, subject, machine).runs : []

  const results: (Match | false)[] = []
  const tryTheRest = (search: Search) => {
    for (const rule of candidates.slice(results.length)) results.push(matchRule(rule, allows, subject, runs, search))
  }
  whileQuick(tryTheRest)

  // Each limit starts a thread, so the rules share one. A rule is blamed only when it had a limit to itself.
  let timeouts = 0
  for (let next = candidates[results.length]; next; next = candidates[results.length]) {
    if (timeouts < MAX_TIMEOUTS) machine.timeLimit(() => tryTheRest(plainSearch))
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
  return inTime((search) => pieces.some((piece) => describes(exceptions, piece, search)), timeLimit) === true
}
