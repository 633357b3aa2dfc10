import type { DaySpend } from '../api/activity'
import { amountAgainst, percentUsed, totalTokens } from '../budgets'
import type { BudgetUse } from '../budgets'
import { formatMoney } from '../format'
import { defineMessages } from './define'
import type { Language } from './define'

const agents = (count: number) => (count === 1 ? 'the agent' : `${count} agents`)

/** Budgets, and the pauses that they cause. */
export const budgetMessages = defineMessages(
  {
    day: { cost: 'Today’s budget', tokens: 'Today’s token budget' },
    daySpent: (budget: string) => `${budget} is spent`,
    dayNear: (budget: string, percent: number) => `${budget} is ${percent}% used`,
    session: { cost: 'budget', tokens: 'token budget' },
    sessionSpent: (project: string) => `${project}: the session is over its budget`,
    sessionNear: (project: string, budget: string, percent: number) =>
      `${project}: the session has used ${percent}% of its ${budget}`,
    nearAdvice: 'If the work needs more, raise the budget in Settings.',
    pausedAdvice: 'Raise the budget in Settings, or press Resume to go on past it.',
    holding: {
      asked: (count: number) => `Belfry is pausing ${agents(count)}.`,
      confirmed: (count: number) => `Belfry has paused ${agents(count)}.`,
      resuming: (count: number) => `Belfry is resuming ${agents(count)}.`,
    },
    notResumed: (error: string) => `Belfry could not resume the agent: ${error}`,
    resume: (count: number): string => (count === 1 ? 'Resume' : `Resume all ${count}`),
    pausedBy: {
      person: 'Paused by you',
      stuck: 'Paused because it was stuck',
      dayCost: 'Paused: today’s budget is spent',
      dayTokens: 'Paused: today’s token budget is spent',
      sessionCost: 'Paused: its budget is spent',
      sessionTokens: 'Paused: its token budget is spent',
    },
    tokens: (count: string) => `${count} tokens`,
    of: (used: string, limit: string) => `${used} of ${limit}`,
    share: (percent: number, limit: string) => `${percent}% of ${limit}`,
    perHour: (amount: string) => `${amount}/h`,
    rateHint: 'The rate is that of the last 15 to 30 minutes, or since spending began',
    today: (spend: string) => `Today: ${spend}`,
  },
  {
    day: { cost: '今日预算', tokens: '今日 Token 预算' },
    daySpent: (budget) => `${budget}已用完`,
    dayNear: (budget, percent) => `${budget}已用 ${percent}%`,
    session: { cost: '预算', tokens: ' Token 预算' },
    sessionSpent: (project) => `${project}：会话已超出预算`,
    sessionNear: (project, budget, percent) => `${project}：会话${budget}已用 ${percent}%`,
    nearAdvice: '如果还需要更多，请在“设置”中提高预算。',
    pausedAdvice: '请在“设置”中提高预算，或点“继续”让它超出预算运行。',
    holding: {
      asked: (count) => `Belfry 正在暂停 ${count} 个智能体。`,
      confirmed: (count) => `Belfry 已暂停 ${count} 个智能体。`,
      resuming: (count) => `Belfry 正在让 ${count} 个智能体继续。`,
    },
    notResumed: (error) => `Belfry 未能让智能体继续：${error}`,
    resume: (count) => (count === 1 ? '继续' : `全部继续（${count} 个）`),
    pausedBy: {
      person: '已被你暂停',
      stuck: '因卡住而暂停',
      dayCost: '已暂停：今日预算已用完',
      dayTokens: '已暂停：今日 Token 预算已用完',
      sessionCost: '已暂停：会话预算已用完',
      sessionTokens: '已暂停：会话 Token 预算已用完',
    },
    tokens: (count) => `${count} Token`,
    of: (used, limit) => `${used} / ${limit}`,
    share: (percent, limit) => `已用 ${limit} 的 ${percent}%`,
    perHour: (amount) => `${amount}/小时`,
    rateHint: '速率按最近 15 到 30 分钟计算；刚开始产生费用时，从那时算起',
    today: (spend) => `今日：${spend}`,
  },
)

export function budgetTitle(use: BudgetUse, period: 'session' | 'day', project: string, language: Language): string {
  const t = budgetMessages[language]
  const [percent, measure] = [percentUsed(use), use.unit === 'tokens' ? 'tokens' : 'cost'] as const
  if (period === 'day') return percent < 100 ? t.dayNear(t.day[measure], percent) : t.daySpent(t.day[measure])
  return percent < 100 ? t.sessionNear(project, t.session[measure], percent) : t.sessionSpent(project)
}

/** Today's cost, with its budget and its rate. Tokens are added when they have a budget. `count` writes them. */
export function spendParts({ today, perHour, budgets }: DaySpend, count: (n: number) => string, language: Language) {
  const t = budgetMessages[language]
  const money = (amount: number) => formatMoney(amount, today.cost.currency)
  const { amount, unpricedModels } = today.cost
  const cost = money(amount ?? 0) + (unpricedModels.length ? '+' : '')
  const tokens = amountAgainst('dayTokens', budgets, today)
  const tokenRate = Math.round(totalTokens(perHour.tokens))
  return [
    budgets.dayCost === undefined ? amount && cost : t.of(cost, money(budgets.dayCost)),
    perHour.cost.amount && t.perHour(money(perHour.cost.amount)),
    tokens && t.tokens(t.of(count(tokens.used), count(tokens.limit))),
    tokens && !perHour.cost.amount && tokenRate && t.perHour(count(tokenRate)),
  ].filter((part): part is string => Boolean(part))
}
