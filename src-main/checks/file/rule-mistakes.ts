import { CONTENT_KINDS, type ContentCheck, isOwnKey, pickNameOf } from '#shared/checks/content'
import { flawOf, splitPath } from '#shared/checks/data-path'
import type { Definition } from '#shared/checks/definition'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'

/** `ps` with options that make it print each process's arguments. */
const LISTS_ARGUMENTS = /(^|[;&]\s*)(sudo\s+)?ps\s+(-?\w*[xf]\w*|-\w+\s+\S*\b(args|cmd|command)\b\S*)/
/** A pattern that matches its own text, as `[t]rain` does not. */
const PLAIN_GREP = /e?grep\s+(-[qciwEF]+\s+)*(\w[\w ./-]*|["']\w[\w ./|-]*["'])/
const NO_FILTER = /$|>|&&|\|\||\|\s*(head|tail|wc)\b/
/** `ps aux | grep train.py`, with nothing to keep `grep` from finding its own line. */
const FINDS_ITSELF = new RegExp(
  String.raw`${LISTS_ARGUMENTS.source}\s*\|\s*${PLAIN_GREP.source}\s*(${NO_FILTER.source})`,
)

function alwaysPasses(definition: Definition): boolean {
  if (!('command' in definition) || Object.keys(definition.expect ?? {}).length > 0) return false
  return [definition.command ?? []].flat().some((line) => FINDS_ITSELF.test(line))
}

/** What makes a check that has the right shape unable to pass, or unable to fail. */
export function ruleMistakes(definition: Definition, language: Language): Issue[] {
  const t = checkFileMessages[language]
  const check = definition.kind in CONTENT_KINDS ? (definition as ContentCheck) : undefined
  const fields = check?.fields ?? {}
  const issues: Issue[] = alwaysPasses(definition) ? [{ path: ['command'], message: t.findsItself }] : []
  const absentPicks = new Set<string>()

  for (const [path, { min = -Infinity, max = Infinity, exists }] of Object.entries(definition.expect ?? {})) {
    const report = (message: string) => issues.push({ path: ['expect', path], message })
    const pick = pickNameOf(path, fields)
    const flaw = pick === path ? undefined : flawOf(path)
    if (min > max) report(t.emptyRange(min, max))
    if (flaw === 'unsupported' || (flaw && exists === false)) report(t.badPath)
    if (exists !== false) continue
    if (pick !== undefined) absentPicks.add(pick)
    else if (check && Object.keys(fields).length && !isOwnKey(check.kind, splitPath(path)[0])) report(t.notInFields)
  }
  for (const [name, path] of Object.entries(fields)) {
    const flaw = flawOf(path)
    if (flaw === 'unsupported' || (flaw && absentPicks.has(name))) {
      issues.push({ path: ['fields', name], message: t.badPath })
    }
  }
  return issues
}
