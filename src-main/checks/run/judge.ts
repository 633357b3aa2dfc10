import type { CheckQuestion, Expectation } from '#shared/api/checks'
import { splitPath } from '#shared/checks/data-path'
import type { Definition } from '#shared/checks/definition'
import type { Rule } from '#shared/checks/fields'
import { lookUp, type Match } from '#shared/checks/look-up'
import type { Language } from '#shared/messages/define'
import { isSecretAt } from '#shared/redact/data'
import type { Reading } from '../kind'
import { MASK } from './capture'
import type { Capture } from './capture'
import { judgeRule, relevantPart } from './expect'
import { aimOf, locate } from './locate'

const MAX_REASONS = 20
const MAX_REASON_CHARS = 300
const MAX_QUESTION_CHARS = 1000
const MAX_VALUE_CHARS = 80

/** A reading once it is judged, bounded and redacted. */
export interface Verdict {
  state: 'ok' | 'failing' | 'unknown'
  data: Record<string, unknown>
  reasons: string[]
  faults: string[]
  expectations: Expectation[]
  sensors?: Record<string, true | string>
  question?: CheckQuestion
}

export interface Judge {
  (reading: Reading, language: Language): Verdict
  /** The rules, before any data has met them. */
  unjudged: Expectation[]
}

const mapValues = (record: object, change: (value: unknown, key: string) => unknown) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]))

/** A wildcard can lead to a secret that the path does not name. */
const isSecretMatch = ({ trail, value }: Match) => isSecretAt(trail.map(String), value)

/** `names` lead to the value. */
const keep = (capture: Capture, names: string[], value: unknown) =>
  isSecretAt(names, value) ? MASK : capture.value(value)

function shown(kept: unknown): string {
  const text = JSON.stringify(kept)
  return text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS)}…` : text
}

export function createJudge(definition: Definition, capture: Capture): Judge {
  // A pick takes the name that the user gave it, but is as secret as the place it came from.
  const fields = Object.entries('fields' in definition ? (definition.fields ?? {}) : {})
  const picks = fields.map(([name, source]) => ({ name, source, origin: splitPath(source) }))

  const rules = Object.entries(definition.expect ?? {}).map(([path, rule]) => {
    const aim = aimOf(definition, path, rule)
    const names = picks.find(({ name }) => name === (aim.steps[0] ?? ''))?.origin.concat(aim.steps) ?? aim.steps
    const blank: Expectation = { path, rule: mapValues(rule, (part) => keep(capture, names, part)) as Rule, ok: null }
    const source = picks.find(({ name }) => name === path)?.source
    return { aim, names, blank, source: source === path ? undefined : source }
  })

  function judge(reading: Reading, language: Language): Verdict {
    const { data, question, content, unshown, unavailable = {} } = reading
    capture.learn(content && content.value !== data ? [data, content.value] : [data, unshown])
    const faults = [...(reading.faults ?? [])]
    const expectations = rules.map(({ aim, names, blank, source }) => {
      const { path, rule, steps } = aim
      if (!data || reading.unjudged || Object.hasOwn(unavailable, '') || Object.hasOwn(unavailable, steps[0] ?? '')) {
        return blank
      }
      const found = locate(aim, reading, language)
      const values = found.matches.map((match) => match.value)
      const value = found.isEach && !found.matches[0]?.gap ? values.map((item) => item ?? null) : values[0]
      const kept = found.matches.some(isSecretMatch) ? MASK : keep(capture, names, relevantPart(rule, value))
      // What a secret is compared with is one too.
      const hides = kept === MASK
      const show = (part: unknown) => shown(hides ? MASK : keep(capture, names, part))
      const broken = judgeRule({ path, rule, source, show }, found, language)
      faults.push(...broken)
      const shownRule = hides
        ? (mapValues(rule, (part) => (typeof part === 'boolean' ? part : MASK)) as Rule)
        : blank.rule
      return { path, rule: shownRule, value: kept, ok: broken.length === 0 }
    })

    const kept = capture.value(data ?? {}) as Record<string, unknown>
    for (const { name, origin } of picks) {
      if (isSecretAt(origin, data?.[name]) || lookUp(content?.value, origin).some(isSecretMatch)) kept[name] = MASK
    }
    // A mistyped path should be seen even when no rule is about it.
    for (const { name } of picks) if (data && name in data && data[name] === undefined) kept[name] = null
    const line = (text: string) => capture.line(text, MAX_QUESTION_CHARS)
    const reasons = [...faults.map((fault) => fault.reason), ...new Set(Object.values(unavailable))]
    return {
      state: faults.length ? 'failing' : reasons.length ? 'unknown' : 'ok',
      data: kept,
      reasons: reasons.slice(0, MAX_REASONS).map((reason) => capture.line(reason, MAX_REASON_CHARS)),
      faults: faults.slice(0, MAX_REASONS).map((fault) => fault.id.slice(0, MAX_REASON_CHARS)),
      expectations,
      sensors:
        reading.sensors &&
        Object.fromEntries(
          reading.sensors.map((name) => [
            name,
            unavailable[name] === undefined || capture.line(unavailable[name], MAX_REASON_CHARS),
          ]),
        ),
      question: question && { ...question, title: line(question.title), text: line(question.text) },
    }
  }

  return Object.assign(judge, { unjudged: rules.map((rule) => rule.blank) })
}
