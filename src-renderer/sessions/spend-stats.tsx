import type { DaySpend } from '#shared/api/activity'
import { amountAgainst, percentUsed, stageOf, totalTokens } from '#shared/budgets'
import type { BudgetUse } from '#shared/budgets'
import { budgetMessages } from '#shared/messages/budgets'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { CostText } from '../activity/session'
import { useOfHere } from '../computers/label'
import { useMessages } from '../store/language'
import { MISSING, useFormat } from '../ui/format'
import { Stat } from '../ui/stat'

function toneOf(use: BudgetUse | undefined) {
  const stage = stageOf(use)
  return stage && (stage === 'near' ? 'warning' : 'critical')
}

/** Today's cost and tokens, each with its budget and its rate. */
export function SpendStats({ spend }: { spend: DaySpend | undefined }) {
  const m = useMessages(sessionsMessages)
  const t = useMessages(budgetMessages)
  const ofHere = useOfHere()
  const format = useFormat()
  const { today, perHour } = spend ?? {}
  const cost = spend && amountAgainst('dayCost', spend.budgets, spend.today)
  const tokens = spend && amountAgainst('dayTokens', spend.budgets, spend.today)

  function detail(
    use: BudgetUse | undefined,
    rate: number | null | undefined,
    show: (n: number) => string,
    plain: string,
  ) {
    const parts = [use ? t.share(percentUsed(use), show(use.limit)) : plain, rate && t.perHour(show(rate))]
    return <span title={rate ? t.rateHint : undefined}>{parts.filter(Boolean).join(' · ')}</span>
  }
  const money = (amount: number) => format.money(amount, today?.cost.currency ?? 'CNY')
  const output = m.outputCount(format.compact(today?.tokens.output))
  return (
    <>
      <Stat
        label={ofHere(m.costToday)}
        value={today ? <CostText cost={today.cost} /> : MISSING}
        detail={detail(cost, perHour?.cost.amount, money, m.estimated)}
        tone={toneOf(cost)}
      />
      <Stat
        label={ofHere(m.tokensToday)}
        value={format.compact(today && totalTokens(today.tokens))}
        detail={detail(tokens, tokens && perHour && totalTokens(perHour.tokens), format.compact, output)}
        tone={toneOf(tokens)}
      />
    </>
  )
}
