import type { WrittenCheck } from '#shared/api/checks'
import { valueAtSteps } from '#shared/checks/look-up'
import type { Rule } from '#shared/checks/fields'
import { isCondition, isNoteAmongRules } from '#shared/checks/notes'
import { CHECK_KINDS, type CheckKind } from '#shared/checks/status'
import { isSameJson, withChanges } from '#shared/input/edit/merge'
import { isRecord } from '#shared/records'
import { COMMON_FIELDS, type FieldSpec, KIND_FIELDS, NAME_FIELDS } from './field-table'

export type Pair = [name: string, value: string]
/** What a control holds. Text is kept as it was typed. */
export type Entry = string | boolean | string[] | Pair[]

export interface RuleRow {
  path: string
  operator: keyof Rule
  value: string
  /** The reading of the trial that it was made from. */
  seen?: number
  /** The keys of its rule that no control shows. They go where the row goes. */
  notes?: Record<string, unknown>
}

/** Only what the person touched replaces the written check, so a save never rewrites the rest. */
export interface Draft {
  written: WrittenCheck
  kind: CheckKind
  entries: Record<string, Entry>
  rules?: RuleRow[]
  /** What was written and entered for the kinds that were chosen before. */
  shelved?: Partial<Record<CheckKind, Pick<Draft, 'written' | 'entries'>>>
}

export const fieldsOf = (kind: CheckKind): FieldSpec[] => [
  ...NAME_FIELDS,
  ...KIND_FIELDS[kind].main,
  ...KIND_FIELDS[kind].more,
  ...COMMON_FIELDS,
]

export const kindIn = ({ kind }: WrittenCheck): CheckKind | undefined =>
  CHECK_KINDS.find((known) => known === String(kind).trim().toLowerCase())

/** `url` or `command` of one kind means something else in another, so they are put by until that kind is chosen again. */
export function withKind(draft: Draft, kind: CheckKind): Draft {
  const { main, more } = KIND_FIELDS[draft.kind]
  const isOwn = (key: string) => [...main, ...more].some((spec) => spec.key === key)
  const part = <Value>(record: Record<string, Value>, own: boolean) =>
    Object.fromEntries(Object.entries(record).filter(([key]) => isOwn(key) === own))
  const shelved = { ...draft.shelved }
  shelved[draft.kind] = { written: part(draft.written, true), entries: part(draft.entries, true) }
  return {
    ...draft,
    kind,
    shelved,
    written: { ...part(draft.written, false), ...shelved[kind]?.written },
    entries: { ...part(draft.entries, false), ...shelved[kind]?.entries },
  }
}

const fitsOnALine = (argument: unknown) => /^\S(.*\S)?$/.test(String(argument))

const shellWord = (word: unknown) =>
  /^[\w@%+=:,./-]+$/.test(String(word)) ? word : `'${String(word).replaceAll("'", `'"'"'`)}'`

export function entryOf({ written, entries }: Draft, { key, type, on = false }: FieldSpec): Entry {
  const [entered, value] = [entries[key], valueAtSteps(written, key.split('.'))]
  if (entered !== undefined) return entered
  if (type === 'flag') return value == null ? on : String(value).toLowerCase() === 'true'
  if (type === 'pairs')
    return Object.entries(isRecord(value) ? value : {}).map(([name, item]): Pair => [name, String(item)])
  if (type === 'metrics') {
    const chosen = [value ?? []].flat().map((metric) => String(metric).toLowerCase())
    return chosen.length > 0 ? chosen : ['cpu', 'memory', 'disk', 'uptime']
  }
  // Such arguments get a box each.
  if (type === 'argv' && Array.isArray(value) && !value.every(fitsOnALine)) return value.map(String)
  if (Array.isArray(value)) return type === 'shell' ? value.map(shellWord).join(' ') : value.join('\n')
  return String(value ?? '')
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** What is not a number stays text, such as `${env:PORT}` or a slip that the validator will name. */
const numberOr = (text: string): number | string => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : text)

const isBlank = (pair: Pair) => pair.every((text) => text.trim() === '')

/** Undefined leaves the key out. */
export function valueOf({ type, on = false }: Pick<FieldSpec, 'type' | 'on'>, entry: Entry): unknown {
  if (typeof entry === 'boolean') return entry === on ? undefined : entry
  if (type === 'pairs') {
    const pairs = (entry as Pair[]).filter((pair) => !isBlank(pair)).map(([name, value]) => [name.trim(), value])
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined
  }
  if (typeof entry !== 'string') return entry
  if (entry.trim() === '') return undefined
  if (type === 'number') return numberOr(entry)
  if (type === 'argv') return entry.trim().split('\n')
  if (type === 'lines') return entry.trim().split(/\s*\n\s*/)
  return type === 'text' ? entry.trim() : entry
}

/** Text that would be read back as something else, such as "12" or "true", is shown in quotes. */
const typed = (value: unknown): string =>
  typeof value === 'string' && /^.+$/.test(value) && parsed(value) === value ? value : JSON.stringify(value)

export function rulesOf({ rules, written: { expect } }: Draft): RuleRow[] {
  if (rules) return rules
  return Object.entries(isRecord(expect) ? expect : {}).flatMap(([path, rule]) => {
    if (isNoteAmongRules(path, rule)) return []
    const keys = Object.entries(isRecord(rule) ? rule : {})
    const conditions = keys.filter(([key, value]) => isCondition(key, value))
    const notes = Object.fromEntries(keys.filter(([key, value]) => !isCondition(key, value)))
    return (conditions.length > 0 ? conditions : [['exists', true] as const]).map(([operator, value]) => ({
      path,
      operator: operator as keyof Rule,
      value: operator === 'contains' ? String(value) : typed(value),
      notes,
    }))
  })
}

const takesList = (operator: keyof Rule) => operator === 'includes' || operator === 'excludes'
const filled = (rows: RuleRow[]) => rows.filter(({ path, value }) => !isBlank([path, value]))

function expectOf(rows: RuleRow[]): unknown {
  const rules = new Map<string, Record<string, unknown>>()
  for (const { path, operator, value, notes } of filled(rows)) {
    const rule = { ...notes, ...rules.get(path.trim()) }
    const isLimit = operator === 'min' || operator === 'max'
    const wanted = operator === 'contains' ? value : isLimit ? numberOr(value) : parsed(value)
    rule[operator] = takesList(operator) && operator in rule ? [rule[operator], wanted].flat() : wanted
    rules.set(path.trim(), rule)
  }
  return Object.fromEntries(rules)
}

/** What the controls say, all of them. */
function shownIn(draft: Draft): WrittenCheck {
  const shown: WrittenCheck = {}
  for (const spec of fieldsOf(draft.kind)) {
    const [key = '', inner] = spec.key.split('.')
    const value = valueOf(spec, entryOf(draft, spec))
    shown[key] = inner ? { ...(shown[key] as object), [inner]: value } : value
  }
  return { ...shown, expect: expectOf(rulesOf(draft)) }
}

export function definitionOf(draft: Draft): WrittenCheck {
  const { written, kind } = draft
  const [before, after] = [shownIn({ written, kind, entries: {} }), shownIn(draft)]
  // The name and kind lead, as people write them, and the rules come last.
  const definition: WrittenCheck = { id: undefined, kind, ...written, ...(kindIn(written) !== kind && { kind }) }
  for (const key of Object.keys(after).filter((name) => !isSameJson(before[name], after[name]))) {
    // An emptied section stays for the notes in it.
    const value = withChanges(isRecord(after[key]) ? (written[key] ?? {}) : written[key], before[key], after[key])
    definition[key] = JSON.stringify(value) === '{}' ? undefined : value
  }
  return JSON.parse(JSON.stringify(definition))
}

/** Whether closing the form would lose something, also of a kind that is not the chosen one. */
export function isChanged(draft: Draft, opened: WrittenCheck): boolean {
  const kind = kindIn(opened) ?? draft.kind
  const isShelvedAway = Object.entries(draft.shelved ?? {}).some(
    ([other, { entries }]) => other !== draft.kind && Object.keys(entries).length > 0,
  )
  return isShelvedAway || !isSameJson(definitionOf(draft), definitionOf({ written: opened, kind, entries: {} }))
}

const repeatsOf = (key: string, names: string[]) =>
  names.filter((name, index) => names.indexOf(name) < index).map((name) => ({ key, name }))

/** Rows that an object would silently merge, by the key of their field. */
export const repeatedPairs = (draft: Draft, specs: FieldSpec[]): { key: string; name: string }[] =>
  specs
    .filter(({ type }) => type === 'pairs')
    .flatMap((spec) => {
      const names = (entryOf(draft, spec) as Pair[]).filter((pair) => !isBlank(pair)).map(([name]) => name.trim())
      return repeatsOf(spec.key, names)
    })

/** The same, and rules that say one thing twice. */
export function repeatsIn(draft: Draft): { key: string; name: string }[] {
  const single = filled(rulesOf(draft)).filter(({ operator }) => !takesList(operator))
  const rules = single.map(({ path, operator }) => `${path.trim()} ${operator}`)
  return [...repeatedPairs(draft, fieldsOf(draft.kind)), ...repeatsOf('expect', rules)]
}
