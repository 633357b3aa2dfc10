/** A name says its unit only where Belfry's own readings do, or in so many words. A `percentage` may run from 0 to 1. */
export const isPercent = (path: string): boolean => /(Percent|(^|[._])percent)$/.test(path)

const UNITS: [RegExp, string][] = [
  [/temperatureC$/, ' °C'],
  [/BytesPerSecond$/, ' B/s'],
  [/Bytes$/, ' B'],
  [/MiB$/, ' MiB'],
  [/Seconds$/, ' s'],
]

/** What follows a number at this path. Empty when that is not known. */
export const unitOf = (path: string): string =>
  isPercent(path) ? '%' : (UNITS.find(([name]) => name.test(path))?.[1] ?? '')

/** `memory.usedPercent` is `memory`: the unit says the rest. */
export const shortName = (path: string): string =>
  path
    .replace(
      /\.(usagePercent|usedPercent|utilizationPercent|percent)$|(?<=.)BytesPerSecond$|(?<=temperature)C$|(?<=age|uptime)Seconds$/,
      '',
    )
    .replace(/^_/, '')
