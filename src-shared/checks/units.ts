/** A name says its unit only where Belfry's own readings do, or in so many words. A `percentage` may run from 0 to 1. */
export const isPercent = (path: string): boolean => /(Percent|(^|[._])percent)$/.test(path)

const UNITS: [RegExp, string][] = [
  [/temperatureC$/, ' °C'],
  [/BytesPerSecond$/, ' B/s'],
  [/Bytes$/, ' B'],
  [/MiB$/, ' MiB'],
  [/Seconds$/, ' s'],
]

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

/** What follows a value at this path, and its limit. Empty when that is not known. */
export const unitOf = (path: string, value: number, limit: number): string =>
  isPercent(path) || isChargeInPercent(path, value, limit) ? '%' : (UNITS.find(([name]) => name.test(path))?.[1] ?? '')

/** `memory.usedPercent` is `memory`: the unit says the rest. */
export const shortName = (path: string): string =>
  path
    .replace(
      /\.(usagePercent|usedPercent|utilizationPercent|percent)$|(?<=.)BytesPerSecond$|(?<=temperature)C$|(?<=age|uptime)Seconds$/,
      '',
    )
    .replace(/^_/, '')
