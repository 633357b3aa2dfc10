import { kitMessages } from '#shared/messages/dashboard-kit'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { useMessages } from '../store/language'
import { Segmented } from './form'
import { useFormat } from './format'

const RANGES = [MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY]

/** How often a chart of this range moves on by a visible amount: the `pollMs` for its query. */
export const pollMsFor = (rangeMs: number): number => Math.min(MINUTE, Math.max(SECOND, rangeMs / 300))

/** The `throttleMs` for a query that only feeds charts, which are dear to redraw. */
export const chartThrottleMsFor = (rangeMs: number): number => Math.min(5 * SECOND, pollMsFor(rangeMs))

interface RangePickerProps {
  /** A length of time that ends now, in milliseconds. */
  value: number
  onChange(rangeMs: number): void
  ranges?: readonly number[]
}

export function RangePicker({ value, onChange, ranges = RANGES }: RangePickerProps) {
  const m = useMessages(kitMessages)
  const format = useFormat()
  const options = [...new Set([...ranges, value])]
    .sort((a, b) => a - b)
    .map((ms) => ({ value: ms, label: format.duration(ms) }))
  return <Segmented label={m.range} value={value} options={options} onChange={onChange} />
}
