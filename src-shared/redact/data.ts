import { secretsInArguments } from './commands'
import { distinct, MIN_SECRET_CHARS } from './find'
import type { Secret } from './known-secrets'
import { holdsSecret } from './names'

/** How many values of a reply, or of a call's arguments, are looked at. The shallow ones come first. */
const MAX_VALUES = 20_000
const MAX_NAME_CHARS = 80
const MAX_SECRET_CHARS = 8192
const MAX_WORDS = 200
const MAX_WORD_CHARS = 2000

const VALUE_KEY = /^(?:\w*value|val|v|(?:string)?data|content|text|default|current)$/i
const NAME_KEY = /^(?:\w*(?:name|key)|k|id|label|field|param(?:eter)?|var(?:iable)?|header|setting|option|path|kind)$/i

/** An object or a list, with what holds it. */
export interface Branch {
  source: object
  /** The nearest name above it. */
  name: string
  inList: boolean
}

export const rootBranch = (source: object): Branch => ({ source, name: '', inList: false })

export function branchAt({ source, name }: Branch, key: string, child: object): Branch {
  const inList = Array.isArray(source)
  return { source: child, name: inList ? name : key, inList }
}

/** The names that a value goes by: its key, or the `name` beside a `value`, or the first of a pair in a list of pairs. */
function namesOf({ source, inList }: Branch, key: string): unknown[] {
  if (Array.isArray(source)) return inList && key === '1' && source.length === 2 ? [source[0]] : []
  if (!VALUE_KEY.test(key)) return [key]
  const others = Object.keys(source).filter((other) => NAME_KEY.test(other))
  return [key, ...others.map((other): unknown => Reflect.get(source, other))]
}

export function isSecretField(branch: Branch, key: string, value: unknown): boolean {
  const around = () => [branch.name, ...Object.keys(branch.source).filter((other) => other !== key)]
  return namesOf(branch, key).some(
    (name) => typeof name === 'string' && holdsSecret(name.slice(-MAX_NAME_CHARS), value, around),
  )
}

/** The same for a value that is known only by its path. */
export const isSecretAt = (steps: readonly string[], value: unknown): boolean =>
  steps.some((step, index) => holdsSecret(step, value, () => steps.slice(0, index)))

const isCommand = (list: unknown): list is string[] =>
  Array.isArray(list) &&
  list.length <= MAX_WORDS &&
  list.every((word) => typeof word === 'string' && word.length <= MAX_WORD_CHARS)

/** A list of words, or a program beside its arguments, as Docker and Kubernetes give them. */
function commandOf(source: object): unknown {
  if (Array.isArray(source)) return source
  const { Path, Args, command, args } = source as Record<string, unknown>
  const rest = Args ?? args
  return Array.isArray(rest) && rest.length <= MAX_WORDS ? [Path ?? command ?? [], rest].flat() : undefined
}

/** The secrets that structured data shows by its names, or gives to a program in a list of arguments. */
export function secretsInData(root: unknown): Secret[] {
  const secrets: Secret[] = []
  const queue = typeof root === 'object' && root !== null ? [{ branch: rootBranch(root), isSecret: false }] : []
  let budget = MAX_VALUES
  for (const { branch, isSecret } of queue) {
    const { source } = branch
    if (budget <= 0) break
    const command = commandOf(source)
    if (isCommand(command)) secrets.push(...secretsInArguments(command).slice(0, MAX_WORDS))
    for (const key of Object.keys(Array.isArray(source) ? source.slice(0, budget) : source).slice(0, budget)) {
      budget--
      const value: unknown = Reflect.get(source, key)
      // Below a secret's name, `user` and `expires` are not worth hiding elsewhere.
      const found = (isSecret && (Array.isArray(source) || VALUE_KEY.test(key))) || isSecretField(branch, key, value)
      if (typeof value === 'object') {
        if (value) queue.push({ branch: branchAt(branch, key, value), isSecret: found })
      } else if (found && (typeof value === 'string' || typeof value === 'number')) {
        const text = String(value).replace(/^(?:Bearer|Basic|Token) /i, '')
        if (text.length >= MIN_SECRET_CHARS && text.length <= MAX_SECRET_CHARS) secrets.push({ value: text, lead: '' })
      }
    }
  }
  return distinct(secrets)
}
