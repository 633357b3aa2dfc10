import * as z from 'zod/mini'
import { expandEnv } from '../input/env'
import type { Environment } from '../input/env'
import { valueAt, withValueAt } from '../input/json-path'
import { parseTyped } from '../input/parse-typed'
import type { Issue, JsonPath } from '../input/problem'
import type { Language } from '../messages/define'

export interface Resolved<T> {
  value: T
  issues: Issue[]
  /** What `value` was made from: the input, with whatever was wrong set aside and its references unexpanded. */
  written: unknown
}

export interface ResolveOptions {
  language: Language
  env: Environment
  /** The settings in force, which stand in for whatever is wrong in the new ones. */
  previous?: unknown
  /** Where `${env:NAME}` is left for the code that uses the value, so that a secret is never held in the settings. */
  keepsReferences?: (path: JsonPath) => boolean
}

const MAX_ROUNDS = 200

/** A list item is kept or dropped whole: half a channel is worse than none. */
function unitOf(path: JsonPath): JsonPath {
  const index = path.findIndex((step) => typeof step === 'number')
  return index < 0 ? path : path.slice(0, index + 1)
}

function lastGood(unit: JsonPath, typed: unknown, previous: unknown): unknown {
  if (typeof unit.at(-1) !== 'number') return valueAt(previous, unit)
  const id = valueAt(typed, [...unit, 'id'])
  const list = valueAt(previous, unit.slice(0, -1))
  return id !== undefined && Array.isArray(list) ? list.find((item) => valueAt(item, ['id']) === id) : undefined
}

/** Replaces what is wrong at `path` by its last good value, or else removes it so that the default applies. */
function setAside(typed: unknown, path: JsonPath, previous: unknown): unknown {
  let unit = unitOf(path)
  while (unit.length && valueAt(typed, unit) === undefined) unit = unit.slice(0, -1)
  const good = lastGood(unit, typed, previous)
  return withValueAt(typed, unit, good === valueAt(typed, unit) ? undefined : good)
}

/** Resolves defaults in one step. A mistake costs only the setting that it is in. */
export function resolveSettings<Schema extends z.ZodMiniType>(
  schema: Schema,
  raw: unknown,
  { language, env, previous, keepsReferences }: ResolveOptions,
): Resolved<z.output<Schema>> {
  function attempt(written: unknown) {
    const expanded = expandEnv(written, env, language, keepsReferences)
    const parsed = parseTyped(schema, expanded.value, language)
    const unset = new Set(expanded.issues.map(({ path }) => String(path)))
    const others = parsed.ok ? [] : parsed.issues.filter(({ path }) => !unset.has(String(path)))
    return { written, parsed, issues: [...expanded.issues, ...others] }
  }

  let latest = attempt(raw)
  const { issues } = latest
  for (let round = 0; latest.issues[0] && round < MAX_ROUNDS; round++) {
    latest = attempt(setAside(latest.written, latest.issues[0].path, previous))
  }
  if (latest.issues.length > 0) latest = attempt(previous)
  const { parsed, written } = latest
  return { value: parsed.ok ? parsed.value : z.parse(schema, undefined), issues, written }
}
