import { isPercent } from '#shared/checks/units'
import type { RuleRow } from './draft'

const CHARGE = /batt|charge|(^|[._])soc$|电量/i
/** Names of what is trouble when it runs low. For the rest, trouble is a rise. */
const RUNS_LOW =
  /batt|charge|(^|[._])soc$|volt|free|avail|remain|level|fuel|signal|rssi|quality|health|accuracy|uptime|fps|hz|^size$|电量|电压|剩余/i
const RISES = /temp|heat|current|used|温度/i
const IS_A_CODE = /(status|code|port|pid|version)$|(^|[._])id$/i
const MARGIN = 0.2

/** A limit that leaves room to move, since a reading seldom repeats itself. */
function limitFor(path: string, seen: number, operator: 'min' | 'max'): number {
  const isCharge = CHARGE.test(path) && !/volt|v$|电压/i.test(path) && !RISES.test(path) && seen >= 0 && seen <= 100
  if (operator === 'min' && isCharge) return seen <= 1 && !isPercent(path) ? 0.2 : 20
  if (operator === 'max' && isPercent(path)) return seen < 90 ? 90 : 98
  if (operator === 'max' && path.endsWith('ageSeconds')) return Math.max(60, 2 * Math.ceil(seen))
  return Number((seen + Math.abs(seen) * (operator === 'min' ? -MARGIN : MARGIN)).toPrecision(2))
}

const suggested = (path: string, seen: number, operator: RuleRow['operator']) =>
  String(operator === 'min' || operator === 'max' ? limitFor(path, seen, operator) : seen)

/** The rule that a person most likely wants about a value of a trial. */
export function ruleFor(path: string, seen: unknown): RuleRow {
  if (typeof seen !== 'number') return { path, operator: 'equals', value: JSON.stringify(seen) }
  const operator = IS_A_CODE.test(path) ? 'equals' : RUNS_LOW.test(path) && !RISES.test(path) ? 'min' : 'max'
  return { path, operator, value: suggested(path, seen, operator), seen }
}

/** A suggested limit follows the direction, until the person has typed their own. */
export function withOperator(row: RuleRow, operator: RuleRow['operator']): RuleRow {
  const { path, seen, value } = row
  if (operator === 'exists') return { ...row, operator, value: 'true' }
  const follows = seen !== undefined && value === suggested(path, seen, row.operator)
  return { ...row, operator, value: follows ? suggested(path, seen, operator) : value }
}
