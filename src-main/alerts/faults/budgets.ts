import type { SessionView, Spending, Tokens } from '#shared/api/activity'
import type { Moment } from '../moment'
import type { Memory } from './memory'
import { EXPIRY, recover, report, reportedAs } from './reported'
import { agentFacts, isGone } from './sessions'

const MAX_PAUSES_KEPT = 200

export const totalTokens = ({ input, cacheRead, cacheWrite, output }: Tokens): number =>
  input + cacheRead + cacheWrite + output

function overrun({ settings: { budgets } }: Moment, period: 'session' | 'day', { tokens, cost }: Spending) {
  const amounts = [
    { used: cost.amount ?? 0, limit: budgets[`${period}Cost`] ?? Infinity, unit: cost.currency },
    { used: totalTokens(tokens), limit: budgets[`${period}Tokens`] ?? Infinity, unit: 'tokens' as const },
  ]
  return amounts.find(({ used, limit }) => used > limit)
}

/**
 * Returns the keys of the faults that the agent should now be paused for. Usage from a backlog comes with a delay, in
 * which its session may turn out to have ended.
 */
export function noteSpending(memory: Memory, moment: Moment, root: SessionView, delayMs: number): string[] {
  const { world, settings, now } = moment
  if (Object.values(settings.budgets).every((limit) => limit === undefined)) return []
  const midnight = new Date(now).setHours(24, 0, 0, 0)
  const periods = [
    { period: 'session', key: `budget:${root.id}`, source: root.id, spending: root, expiresAt: now + EXPIRY },
    { period: 'day', key: `budget-day:${midnight}`, source: undefined, spending: world.today(), expiresAt: midnight },
  ] as const

  return periods.flatMap(({ period, key, spending, ...lifetime }) => {
    const amount = overrun(moment, period, spending)
    if (!amount || (delayMs > 0 && period === 'session' && isGone(root))) return []
    const facts = { kind: 'budget', agent: agentFacts(world, root), period, amount } as const
    report(memory, moment, { key, topic: key, severity: 'warning', facts, delayMs, ...lifetime })

    const mark = `${key}:${root.id}:${amount.limit}`
    // A subagent may be spending while the agent waits for a check.
    const goesOn = root.status === 'running' || root.status === 'waitingForCheck'
    if (!settings.pauseWhenOverBudget || !goesOn || memory.pausedFor.includes(mark)) return []
    memory.pausedFor = [...memory.pausedFor.slice(1 - MAX_PAUSES_KEPT), mark]
    return key
  })
}

/** After a change of settings: a budget that was raised is no longer passed. */
export function reviewBudgets(memory: Memory, moment: Moment): void {
  const isMet = ({ facts }: ReturnType<typeof reportedAs>[number]) => {
    if (facts.kind !== 'budget') return false
    const spending = facts.period === 'day' ? moment.world.today() : moment.world.session(facts.agent.session)
    return spending !== undefined && !overrun(moment, facts.period, spending)
  }
  recover(memory, reportedAs(memory, ['budget']).filter(isMet))
}
