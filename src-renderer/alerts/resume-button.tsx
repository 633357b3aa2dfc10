import { Play } from 'lucide-react'
import type { AlertView } from '#shared/api/alerts'
import { budgetMessages } from '#shared/messages/budgets'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { SteadyButton } from '../ui/steady-button'

/** Frees every agent that the alert keeps paused. */
export function ResumeButton({ alert: { id, paused }, iconOnly }: { alert: AlertView; iconOnly?: boolean }) {
  const m = useMessages(budgetMessages)
  const { run, pending } = useAction('alerts.resume')
  if (!paused?.length) return null
  const label = m.resume(paused.length)
  return (
    <SteadyButton small iconOnly={iconOnly} icon={Play} label={label} pending={pending} onClick={() => run({ id })} />
  )
}
