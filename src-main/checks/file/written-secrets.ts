import { hasReference } from '#shared/input/env'
import type { WrittenCheck } from '#shared/api/checks'
import { valueAt } from '#shared/input/json-path'
import type { Issue, JsonPath } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { isRecord } from '#shared/records'
import { redact } from '#shared/redact'
import { isSecretAt, secretsInData } from '#shared/redact/data'
import { KnownSecrets } from '#shared/redact/known-secrets'
import { MASK } from '#shared/redact/spans'

function mapText(value: unknown, change: (text: string, path: JsonPath) => unknown, path: JsonPath = []): unknown {
  if (typeof value === 'string') return change(value, path)
  if (Array.isArray(value)) return value.map((item, index) => mapText(item, change, [...path, index]))
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, change, [...path, key])]))
}

/** An entry for showing: secrets that are written out are masked, and references stay. */
export function maskWritten(written: WrittenCheck): WrittenCheck {
  const inCommand = new KnownSecrets(secretsInData(written.command))
  return mapText(written, (text, path) => {
    if (/^(\w+ )?\$\{env:[^}]+\}$/.test(text) || path[0] === 'fields' || path[0] === 'id') return text
    const names = path.flatMap((step) => (typeof step === 'string' ? [step, ...step.split('.')] : []))
    if (isSecretAt(names, text) && !hasReference(text)) return MASK
    return redact(text, path[0] === 'command' ? inCommand : undefined)
  }) as WrittenCheck
}

/** What `maskWritten` hides: the text between the parts that it keeps. */
export function writtenSecrets(written: WrittenCheck): string[] {
  const masked = maskWritten(written)
  const secrets: string[] = []
  mapText(written, (text, path) => {
    const shown = String(valueAt(masked, path))
    if (shown === text || path[0] === 'expect') return
    const [lead = '', ...kept] = shown.split(MASK)
    let from = lead.length
    for (const part of kept) {
      const to = part ? text.indexOf(part, from + 1) : text.length
      if (to < 0) return
      secrets.push(text.slice(from, to))
      from = to + part.length
    }
  })
  return secrets
}

/** Puts back the secrets that a form was given masked and returns untouched. */
export function unmaskWritten(draft: WrittenCheck, original: WrittenCheck, language: Language): WrittenCheck | Issue[] {
  const masked = maskWritten(original)
  const issues: Issue[] = []
  const restored = mapText(draft, (text, path) => {
    const [shown, real] = [valueAt(masked, path), valueAt(original, path)]
    if (text === shown) return real
    if (text.includes(MASK) && !JSON.stringify(original).includes(MASK) && JSON.stringify(masked).includes(MASK)) {
      issues.push({ path, message: checkFileMessages[language].retypeSecret })
    }
    return text
  })
  return issues.length ? issues : (restored as WrittenCheck)
}
