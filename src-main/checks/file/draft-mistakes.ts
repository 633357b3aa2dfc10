import type { WrittenCheck } from '#shared/api/checks'
import { valueAt } from '#shared/input/json-path'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import { linkDependencies } from './dependencies'
import type { Entry } from './entries'
import { planCheck } from './load'
import type { LoadOptions } from './load'
import { LIMITS } from './plan'
import type { Plan } from './plan'

/** What a file may hold, and is read as something else. Typed into a form it is a slip, unless it was there before. */
function* slips(check: WrittenCheck, before: unknown, language: Language): Generator<Issue> {
  const t = inputMessages[language]
  for (const [key, [least, most]] of Object.entries(LIMITS)) {
    if (check[key] == null || check[key] === valueAt(before, [key])) continue
    if (Number(check[key]) < least) yield { path: [key], message: t.atLeast(String(least)) }
    if (Number(check[key]) > most) yield { path: [key], message: t.atMost(String(most)) }
  }
  for (const key of ['expect', 'fields', 'env']) {
    if (valueAt(check, [key, '']) === undefined || valueAt(before, [key, '']) !== undefined) continue
    yield { path: [key], message: checkFileMessages[language][key === 'expect' ? 'needsPath' : 'needsName'] }
  }
}

/** All that the loader would report if `check` stood among `entries`, in place of `id` or as a new one. */
export function draftMistakes(
  check: WrittenCheck,
  id: string | undefined,
  entries: Entry[],
  running: Plan[],
  options: LoadOptions,
): Issue[] {
  const { language } = options
  const own: Entry = { id: id ?? String(check.id ?? ''), positional: false, path: [], written: check }
  const found = [...slips(check, entries.find((entry) => entry.id === id)?.written, language)]
  const plan = planCheck(own.id, check, '', options)
  if (Array.isArray(plan)) return [...plan, ...found]
  const others = running.filter((other) => other.source !== 'workspace' && other.id !== own.id)
  // It comes last, so that a circle is put down to it.
  const [, issues] = linkDependencies([...others, plan], [...entries, own], language)
  return [...found, ...issues.filter(({ path }) => path[0] === 'dependsOn')]
}
