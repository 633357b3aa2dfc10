import { scaleBytes, toDigits } from '../format'

/** A name says its unit only where Belfry's own readings do, or in so many words. A `percentage` may run from 0 to 1. */
export const isPercent = (path: string): boolean => /(Percent|(^|[._])percent)$/.test(path)

const UNITS: [RegExp, string][] = [
  [/temperatureC$/, ' °C'],
  [/MiB$/, ' MiB'],
  [/Seconds$/, ' s'],
]

const BYTES = /(?:Bytes(PerSecond)?|WorkingSet64)$/
const MOST_DIGITS = 17
const CHARGE = /(^|[._])(battery([._]?(level|pct))?|soc|电量)$/i

/** A battery may also report volts or a share of 1, but those are seldom whole, with a limit in steps of five. */
const isChargeInPercent = (path: string, value: number, limit: number): boolean =>
  CHARGE.test(path) &&
  Number.isInteger(value) &&
  value >= 0 &&
  value <= 100 &&
  limit % 5 === 0 &&
  limit > 0 &&
  limit <= 100

/** Empty when it is not known. */
const unitOf = (path: string, value: number, limit: number): string =>
  isPercent(path) || isChargeInPercent(path, value, limit) ? '%' : (UNITS.find(([name]) => name.test(path))?.[1] ?? '')

type Measure = [amount: number, unit: string]

/** A value at this path and its limit, each with what follows it. Sizes keep enough digits to tell the two apart. */
export function withUnits(path: string, value: number, limit: number): Measure[] {
  const bytes = BYTES.exec(path)
  if (!bytes) return [value, limit].map((amount) => [amount, unitOf(path, value, limit)])
  const sizes = [value, limit].map(scaleBytes)
  for (let digits = 3; ; digits++) {
    const shown = sizes.map(([amount, unit]): Measure => [toDigits(amount, digits), ` ${unit}${bytes[1] ? '/s' : ''}`])
    if (digits === MOST_DIGITS || String(shown[0]) !== String(shown[1])) return shown
  }
}

/** `memory.usedPercent` is `memory`: the unit says the rest. */
export const shortName = (path: string): string =>
  path
    .replace(
      /\.(usagePercent|usedPercent|utilizationPercent|percent)$|(?<=.)BytesPerSecond$|(?<=temperature)C$|(?<=age|uptime)Seconds$/,
      '',
    )
    .replace(/^_/, '')
