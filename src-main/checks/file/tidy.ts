import { definitionSchema } from '#shared/checks/definition'
import { NOTE_KEY } from '#shared/checks/fields'
import { isCondition, isNoteAmongRules } from '#shared/checks/notes'
import { CHECK_KINDS } from '#shared/checks/status'
import type { CheckKind } from '#shared/checks/status'
import { likelyWord } from '#shared/input/explain-issue'
import { valueAt } from '#shared/input/json-path'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { isRecord } from '#shared/records'

/** What dsh-runtime-env-watch makes of an interval of null or zero. */
const LEGACY_SHORTEST_SECONDS = 5
/** It had these kinds, and ran them whatever other keys they held. */
const LEGACY_KINDS: (CheckKind | undefined)[] = ['hardware', 'http', 'tcp', 'file', 'command']

export function kindOf(written: unknown): CheckKind | undefined {
  const typed = valueAt(written, ['kind'])
  return CHECK_KINDS.find((kind) => kind === String(typed).trim().toLowerCase())
}

const isSet = (key: string, value: unknown) => value !== null && !NOTE_KEY.test(key)

const keep = (record: object, wanted: (key: string, value: unknown) => boolean) =>
  Object.fromEntries(Object.entries(record).filter(([key, value]) => wanted(key, value)))

/** Keys that are neither a setting, a slip for one, nor a note. */
function strayKeys(written: unknown): string[] {
  const kind = kindOf(written)
  const schema = definitionSchema.def.options.find(({ shape }) => shape.kind.def.values[0] === kind)
  if (!isRecord(written) || !schema || !LEGACY_KINDS.includes(kind)) return []
  return Object.keys(written).filter(
    (key) =>
      !Object.hasOwn(schema.shape, key) && isSet(key, written[key]) && !likelyWord(key, Object.keys(schema.shape)),
  )
}

/** The check runs without them. They are still reported, as one may have been meant to make it stricter. */
export const strayKeyIssues = (written: unknown, language: Language): Issue[] =>
  strayKeys(written).map((key) => ({ path: [key], message: checkFileMessages[language].strayKey }))

function tidyRules(rules: object): object {
  const paths = keep(rules, (path, rule) => !isNoteAmongRules(path, rule))
  return Object.fromEntries(
    Object.entries(paths).map(([path, rule]) => [path, isRecord(rule) ? keep(rule, isCondition) : rule]),
  )
}

/** An entry without its notes, nulls and stray keys, ready for the schema. */
export function tidy(written: unknown): unknown {
  if (!isRecord(written)) return written
  const stray = new Set(strayKeys(written))
  const tidied = keep(written, (key, value) => isSet(key, value) && !stray.has(key))
  const { intervalSeconds, dependsOn, expect, cwd } = written
  if (intervalSeconds === null || Number(intervalSeconds) <= 0) tidied.intervalSeconds = LEGACY_SHORTEST_SECONDS
  if (typeof dependsOn === 'string') tidied.dependsOn = [dependsOn]
  if (isRecord(expect)) tidied.expect = tidyRules(expect)
  if (cwd === '') delete tidied.cwd
  return tidied
}
