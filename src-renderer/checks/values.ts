import type { CheckDetail } from '#shared/api/checks'
import { EVERY, pathTo, splitPath } from '#shared/checks/data-path'
import type { Rule } from '#shared/checks/fields'
import { isPercent } from '#shared/checks/units'
import type { ChecksPageMessages } from '#shared/messages/checks-page'
import { isRecord } from '#shared/records'
import { SECOND } from '#shared/time'
import { type Format } from '../ui/format'

const MAX_HEADLINES = 4
/** Of a hardware reading, what people look at. */
const HEADLINE = /(Percent|\.percent|temperatureC|BytesPerSecond)$/

/** Each plain value in the data, by the path that a rule would use. */
export function leavesOf(value: unknown, path = ''): [path: string, value: unknown][] {
  if (Array.isArray(value) && value.some(isRecord)) return value.flatMap((item, n) => leavesOf(item, pathTo(path, n)))
  if (!isRecord(value)) return [[path, value]]
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, pathTo(path, key)))
}

const stepsOf = (path: string) => splitPath(path).flatMap((step) => step.split('.'))

/** Whether a rule's path leads to the value at `path`. */
export function coversPath(rulePath: string, path: string): boolean {
  const [wanted, steps] = [stepsOf(rulePath), stepsOf(path)]
  return wanted.length === steps.length && wanted.every((step, index) => step === EVERY || step === steps[index])
}

/** Of Belfry's own readings, those that only describe the target, or are a date. A chart of them says nothing. */
export const isFixed = ({ kind }: Pick<CheckDetail, 'kind'>, path: string): boolean =>
  (kind === 'tcp' && path === 'port') ||
  (kind === 'file' && path === 'mtimeMs') ||
  ((kind === 'hardware' || kind === 'ssh') && /(totalBytes|TotalMiB|\.cores|\.pid|\.port)$/.test(path))

/** Units come only from the names that Belfry's own readings use. A device's `percentage` may run from 0 to 1. */
export function numberFormatFor(path: string, format: Format): (value: number) => string {
  if (isPercent(path)) return (value) => `${format.number(value)}%`
  if (path.endsWith('BytesPerSecond')) return (value) => `${format.bytes(value)}/s`
  if (/(Bytes|WorkingSet64)$/.test(path)) return format.bytes
  if (path.endsWith('MiB')) return (value) => format.bytes(value * 2 ** 20)
  if (path.endsWith('temperatureC')) return (value) => `${format.number(value)} °C`
  if (path.endsWith('Seconds')) return (value) => (value < 0 ? String(value) : format.duration(value * SECOND))
  if (path === 'mtimeMs') return format.moment
  // Ports, ids and limits such as 0.125 must read as they were written.
  return (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)))
}

export function showValue(path: string, value: unknown, format: Format): string {
  if (typeof value === 'number') return numberFormatFor(path, format)(value)
  return typeof value === 'string' && value.trim() ? value : JSON.stringify(value)
}

export function showRule(path: string, rule: Rule, format: Format, m: ChecksPageMessages): string {
  const parts = [
    rule.exists !== undefined && (rule.exists ? m.rule.exists : m.rule.absent),
    rule.min !== undefined && `≥ ${showValue(path, rule.min, format)}`,
    rule.max !== undefined && `≤ ${showValue(path, rule.max, format)}`,
    rule.equals !== undefined && `= ${JSON.stringify(rule.equals)}`,
    ...(['contains', 'includes', 'excludes'] as const).map(
      (key) =>
        rule[key] !== undefined &&
        `${m.rule[key]} ${[rule[key]]
          .flat()
          .map((item) => JSON.stringify(item))
          .join(', ')}`,
    ),
  ]
  return parts.filter(Boolean).join(', ') || m.rule.exists
}

/** The few values that stand for a check in the list: those with a rule come first. */
export function headlinesOf({
  data,
  expectations,
  kind,
}: CheckDetail): { path: string; value?: unknown; rule?: Rule }[] {
  const ruled = expectations.filter(({ value }) => value !== undefined && !Array.isArray(value))
  const leaves = leavesOf(data).filter(([path]) => !ruled.some((known) => coversPath(known.path, path)))
  const isHardware = kind === 'hardware' || (kind === 'ssh' && 'uptimeSeconds' in data)
  const repeatsTarget = /^(host|port|path|mtimeMs|_topic|_status)$/
  const telling = leaves.filter(([path]) => (isHardware ? HEADLINE.test(path) : !repeatsTarget.test(path)))
  const others = (telling.length + ruled.length > 0 ? telling : leaves).map(([path, value]) => ({ path, value }))
  return [...ruled, ...others].slice(0, MAX_HEADLINES)
}
