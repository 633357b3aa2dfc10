import { idOf, listOf } from '#shared/config/rule-reading'
import type { RuleSetting } from '#shared/config/rules'
import type { StopAction } from '#shared/config/stop-action'
import { SECOND } from '#shared/time'

/** What `config.json` says of a device. */
export interface Interlock {
  needs: string[]
  graceMs: number
  action?: StopAction
}

/** Rules that share an id guard one device, as a rule with a mistake and its last good version do. */
export function interlocksIn(rules: RuleSetting[]): Map<string, Interlock> {
  const interlocks = new Map<string, Interlock>()
  rules.forEach((rule, index) => {
    if (listOf(rule.unless).length === 0) return
    const id = idOf(rule, index)
    const earlier = interlocks.get(id)
    interlocks.set(id, {
      needs: [...new Set([...(earlier?.needs ?? []), ...listOf(rule.unless)])],
      graceMs: Math.min(earlier?.graceMs ?? Infinity, (rule.graceSeconds ?? 0) * SECOND),
      action: earlier?.action ?? rule.stop,
    })
  })
  return interlocks
}
