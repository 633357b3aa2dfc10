import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { isRecord } from '../records'
import type { Issue, JsonPath } from './problem'

export type Environment = Record<string, string | undefined>

export interface Expansion<T> {
  value: T
  /** One for each name that is not set. Its reference is left as it was written. */
  issues: Issue[]
  /** What was put in, so that the caller can keep it out of anything shown. */
  inserted: string[]
}

const REFERENCE = /\$\{env:([^}\s]+)\}/g

export const hasReference = (value: unknown): boolean => typeof value === 'string' && value.includes('${env:')

/** Replaces `${env:NAME}` in every string of a value, except below the paths that `skip` accepts. */
export function expandEnv<T>(
  root: T,
  env: Environment,
  language: Language,
  skip: (path: JsonPath) => boolean = () => false,
): Expansion<T> {
  const issues: Issue[] = []
  const inserted: string[] = []

  function expand(value: unknown, path: JsonPath): unknown {
    if (skip(path)) return value
    if (Array.isArray(value)) return value.map((item, index) => expand(item, [...path, index]))
    if (isRecord(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, [...path, key])]))
    }
    if (typeof value !== 'string') return value
    return value.replace(REFERENCE, (reference, name: string) => {
      const found = env[name]
      if (typeof found === 'string') {
        inserted.push(found)
        return found
      }
      issues.push({ path, message: inputMessages[language].unsetVariable(name) })
      return reference
    })
  }

  return { value: expand(root, []) as T, issues, inserted }
}
