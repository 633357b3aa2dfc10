import { definitionSchema } from '#shared/checks/definition'
import type { Definition } from '#shared/checks/definition'
import type { CheckKind } from '#shared/checks/status'
import { expandEnv, hasReference } from '#shared/input/env'
import type { Environment } from '#shared/input/env'
import { valueAt } from '#shared/input/json-path'
import { parseTyped } from '#shared/input/parse-typed'
import type { Issue } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { isRecord } from '#shared/records'
import { isSecretName } from '#shared/redact'
import { MASK } from '../run/capture'
import type { HiddenValue } from '../run/capture'
import { ruleMistakes } from './rule-mistakes'
import { targetMistakes } from './target-mistakes'
import { kindOf, tidy } from './tidy'
import { writtenSecrets } from './written-secrets'

export interface Validated {
  kind: CheckKind
  /** Absent when its references were left unexpanded. Such a check cannot run. */
  definition?: Definition
  hidden: HiddenValue[]
}

function parse(value: unknown, language: Language): Definition | Issue[] {
  const parsed = parseTyped(definitionSchema, value, language)
  if (!parsed.ok) return parsed.issues
  const issues = [...targetMistakes(parsed.value, language), ...ruleMistakes(parsed.value, language)]
  return issues.length ? issues : parsed.value
}

/** Validates all that can be without reading the environment, which an untrusted file must not reach. */
export function validateAsWritten(written: unknown, language: Language): Validated | Issue[] {
  const value = tidy(written)
  const parsed = parse(value, language)
  if (!Array.isArray(parsed)) return { kind: parsed.kind, hidden: [] }
  const issues = parsed.filter(({ path }) => !hasReference(valueAt(value, path)))
  const kind = kindOf(value)
  return issues.length ? issues : kind ? { kind, hidden: [] } : parsed
}

/** A device may echo what it was sent, in a form that no pattern would know for a secret. */
export function hiddenValues(written: unknown, definition: object, env: Environment): HiddenValue[] {
  const references = [...JSON.stringify(written).matchAll(/\$\{env:([^}\s]+)\}/g)]
  const settings = [definition, valueAt(definition, ['headers']), valueAt(definition, ['env'])]
  const secrets = settings
    .flatMap((group) => Object.entries(group ?? {}))
    .filter(([name, value]) => typeof value === 'string' && isSecretName(name))
    .map(([, value]) => String(value))
    .concat(isRecord(written) ? writtenSecrets(written) : [])
    .map((value) => ({ value: value.replace(/^(Bearer|Basic|Token) /i, ''), shownAs: MASK }))
  return [...secrets, ...references.map(([shownAs, name = '']) => ({ value: env[name] ?? '', shownAs }))].sort(
    (a, b) => b.value.length - a.value.length,
  )
}

export function validate(written: unknown, env: Environment, language: Language): Validated | Issue[] {
  const value = tidy(written)
  const expanded = expandEnv(value, env, language, (path) => path[0] === 'id' || path[0] === 'description')
  if (expanded.issues.length) {
    return valueAt(value, ['enabled']) === false ? validateAsWritten(written, language) : expanded.issues
  }
  const parsed = parse(expanded.value, language)
  if (!Array.isArray(parsed)) return { kind: parsed.kind, definition: parsed, hidden: hiddenValues(value, parsed, env) }
  // The message would quote the variable's value.
  return parsed.map(({ path, message }) => {
    const found = valueAt(value, path)
    return { path, message: hasReference(found) ? message.replace(/"[^]*"/, () => String(found)) : message }
  })
}
