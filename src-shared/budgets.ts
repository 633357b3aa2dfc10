import type { Cost, Spending, Tokens } from './api/activity'

export const BUDGETS = ['dayCost', 'dayTokens', 'sessionCost', 'sessionTokens'] as const
export type BudgetName = (typeof BUDGETS)[number]
export type Budgets = { [Name in BudgetName]?: number }

/** Who or what has paused a session. */
export const PAUSE_CAUSES = ['person', 'stuck', ...BUDGETS] as const
export type PauseCause = (typeof PAUSE_CAUSES)[number]

export const isBudget = (cause: PauseCause | null | undefined): cause is BudgetName =>
  BUDGETS.includes(cause as BudgetName)

export interface BudgetUse {
  used: number
  limit: number
  unit: 'tokens' | Cost['currency']
}

export const totalTokens = ({ input, cacheRead, cacheWrite, output }: Tokens): number =>
  input + cacheRead + cacheWrite + output

/** Undefined when that budget is not set. */
export function amountAgainst(name: BudgetName, budgets: Budgets, { tokens, cost }: Spending): BudgetUse | undefined {
  const limit = budgets[name]
  if (limit === undefined) return undefined
  return name.endsWith('Cost')
    ? { used: cost.amount ?? 0, limit, unit: cost.currency }
    : { used: totalTokens(tokens), limit, unit: 'tokens' }
}

/** Rounded down, so that 100 means spent. The margin is for sums such as 0.7 + 0.1. */
export const percentUsed = ({ used, limit }: BudgetUse): number => Math.floor((100 * used) / limit + 1e-9)

const NEAR_PERCENT = 80

export function stageOf(use: BudgetUse | undefined): 'near' | 'spent' | undefined {
  const percent = use ? percentUsed(use) : 0
  return percent >= 100 ? 'spent' : percent >= NEAR_PERCENT ? 'near' : undefined
}
