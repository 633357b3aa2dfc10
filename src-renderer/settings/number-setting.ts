import * as z from 'zod/mini'
import { settingsSchema } from '#shared/config/settings'
import { valueAt, withValueAt } from '#shared/input/json-path'
import type { settingsMessages } from '#shared/messages/dashboard-settings'
import type { NumberRow } from './rows'
import { typedNumber } from './typed-number'

type Messages = typeof settingsMessages.en

const scaled = (number: number, factor: number) => Number((number * factor).toPrecision(15))

/** A stored number as its field shows it. */
export const shownNumber = ({ unit }: NumberRow, value: number): number => scaled(value, unit === 'share' ? 100 : 1)

export const unitName = ({ unit }: NumberRow, currency: string, m: Messages): string | undefined =>
  unit && { ...m.units, share: m.units.percent, currency }[unit]

/**
 * What to store for the text of a field, and what is then in force, which for an empty field is the default.
 * Throws the mistake in the field's own unit.
 */
export function readNumber(row: NumberRow, text: string, currency: string, m: Messages) {
  const unsigned = text.replace(/^\s*[-−－](?=[^-])/, '')
  const size = text.trim() ? typedNumber(unsigned) : undefined
  if (size === null) throw new Error(m.notANumber)
  const typed = size && (unsigned === text ? size : -size)
  const path = row.path.split('.')
  const value = typed && scaled(typed, 1 / shownNumber(row, 1))
  const { data, error } = z.safeParse(settingsSchema, withValueAt({}, path, value))
  const [issue] = error?.issues ?? []
  if (!issue) return { value, inForce: valueAt(data, path) as number | undefined }

  function amount(limit: number | bigint): string {
    const shown = shownNumber(row, Number(limit))
    const unit = row.unit === 'days' && shown === 1 ? m.day : unitName(row, currency, m)
    return shown + (unit === '%' ? unit : unit ? ` ${unit}` : '')
  }
  if (issue.code === 'too_big') throw new Error(m.atMost(amount(issue.maximum)))
  if (issue.code === 'too_small') throw new Error((issue.inclusive ? m.atLeast : m.moreThan)(amount(issue.minimum)))
  throw new Error(m.wholeNumber)
}
