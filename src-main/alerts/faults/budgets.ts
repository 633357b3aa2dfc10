/** The faults of budgets. They follow from what is spent and set now, so that a change of either applies at once. */
import type { SessionView } from '#shared/api/activity'
import { amountAgainst, BUDGETS, stageOf } from '#shared/budgets'
import type { BudgetName, BudgetUse } from '#shared/budgets'
import { isActive } from '#shared/session-state'
import type { Facts, Fault } from '../fault'
import type { Moment } from '../moment'
import { holdingOf, reviewHolds } from './budget-holds'
import type { HoldCommand, Spent } from './budget-holds'
import type { Memory } from './memory'
import { expire, EXPIRY, hasExpired, recover, report, reportedAs } from './reported'
import { agentFacts, isGone, lateDelay } from './sessions'

type BudgetFault = Fault & { facts: Extract<Facts, { kind: 'budget' }> }

const isDaily = (name: BudgetName) => name.startsWith('day')
const [DAILY, PER_SESSION] = [BUDGETS.filter(isDaily), BUDGETS.filter((name) => !isDaily(name))]
const midnightAfter = (now: number) => new Date(now).setHours(24, 0, 0, 0)

const budgetFaults = (memory: Memory) => reportedAs(memory, ['budget']) as BudgetFault[]
const nameOf = ({ facts }: BudgetFault): BudgetName =>
  `${facts.period}${facts.amount.unit === 'tokens' ? 'Tokens' : 'Cost'}`

const amountOf = (name: BudgetName, { settings, world }: Moment, root?: SessionView): BudgetUse | undefined => {
  const spending = settings.budgets[name] !== undefined && (isDaily(name) ? world.today() : root)
  return spending ? amountAgainst(name, settings.budgets, spending) : undefined
}

/** The budgets that leave this session nothing. */
export const spentBy = (root: SessionView, moment: Moment): Spent[] =>
  BUDGETS.flatMap((name) => {
    const amount = amountOf(name, moment, root)
    const scope = isDaily(name) ? `budget-day:${midnightAfter(moment.now)}` : `budget:${root.id}`
    return stageOf(amount) === 'spent' ? { name, mark: `${scope}:${root.id}:${amount?.limit}` } : []
  })

const asNews = (memory: Memory) => ({ serial: ++memory.occurrences, times: 1, afterWork: false })

/** Begins a budget's fault, or brings it up to date. With no `root`, the day's. Each change of stage is news. */
function assess(memory: Memory, moment: Moment, name: BudgetName, root?: SessionView, more?: Partial<Fault>): void {
  const amount = amountOf(name, moment, root)
  if (!amount || !stageOf(amount)) return
  const midnight = midnightAfter(moment.now)
  const isSame = (fault: BudgetFault) => (root ? fault.source === root.id : fault.expiresAt === midnight)
  const known = budgetFaults(memory).find((fault) => nameOf(fault) === name && isSame(fault))
  const key = known?.key ?? `budget:${name}:${root?.id ?? midnight}`
  const facts: Facts = root
    ? { kind: 'budget', period: 'session', agent: agentFacts(moment.world, root), amount }
    : { kind: 'budget', period: 'day', amount }
  const occurrence = known && stageOf(known.facts.amount) === stageOf(amount) ? known.occurrence : asNews(memory)
  const lifetime = root ? { source: root.id } : { expiresAt: midnight }
  report(memory, moment, { key, topic: key, severity: 'warning', facts, occurrence, ...lifetime, ...more })
}

/** A run may be over by the next decision. Usage from a backlog is held back, in case it is long over. */
export function noteSpending(memory: Memory, moment: Moment, root: SessionView, at: number): void {
  const delayMs = lateDelay(memory, moment, at)
  if (delayMs === 0 || !isGone(root)) for (const name of PER_SESSION) assess(memory, moment, name, root, { delayMs })
}

/** A fault lasts for as long as its budget keeps an agent paused, so that "resolved" is true when it is said. */
function follow(memory: Memory, moment: Moment, fault: BudgetFault, roots: SessionView[], pausing: HoldCommand[]) {
  const { key, facts, source, expiresAt } = fault
  const { now, world } = moment
  const name = nameOf(fault)
  const root = source === undefined ? undefined : world.session(source)
  const isPastDay = facts.period === 'day' && expiresAt !== midnightAfter(now)
  const stage = stageOf(amountOf(name, moment, root))
  // With a new day's budget spent too, its own fault speaks for them.
  const covered = isPastDay && stage === 'spent' ? [] : roots.filter(({ id }) => (source ?? id) === id)
  const pause = holdingOf(memory, name, covered)

  if (pause) {
    const isNews = pausing.some(({ session, by }) => by === name && pause.sessions?.includes(session))
    const occurrence = isNews ? asNews(memory) : fault.occurrence
    const until = facts.period === 'day' && !isPastDay ? expiresAt : now + EXPIRY + 1
    memory.reported[key] = { ...fault, pause, occurrence, expiresAt: until }
  } else if (isPastDay) (fault.pause && stage !== 'spent' ? recover : expire)(memory, [fault])
  else if (source !== undefined && stage !== 'spent' && isGone(root) && (stage || !root)) {
    // Nothing can spend the rest. A session that is no longer in memory keeps what was last known of it.
    if (stageOf(facts.amount) === 'near') expire(memory, [fault])
  } else if (stage) memory.reported[key] = { ...fault, pause: undefined }
  else recover(memory, [fault])
}

/** Before each decision. Returns what DSH is to be asked. */
export function reviewBudgets(memory: Memory, moment: Moment): HoldCommand[] {
  const { world, now } = moment
  const roots = world.sessions().filter((session) => !session.subagent && !isGone(session))
  for (const name of DAILY) assess(memory, moment, name)
  for (const fault of budgetFaults(memory)) {
    const root = fault.source === undefined || hasExpired(fault, now) ? undefined : world.session(fault.source)
    if (root) assess(memory, moment, nameOf(fault), root, { expiresAt: fault.expiresAt })
  }
  for (const root of roots.filter(isActive)) noteSpending(memory, moment, root, root.lastActiveAt)

  const commands = reviewHolds(memory, moment, new Map(roots.map((root) => [root, spentBy(root, moment)])))
  const pausing = commands.filter(({ isFirst }) => isFirst)
  for (const fault of budgetFaults(memory)) follow(memory, moment, fault, roots, pausing)
  return commands
}
