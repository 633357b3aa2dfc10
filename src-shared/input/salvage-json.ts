import { createScanner } from 'jsonc-parser'

const MAX_DEPTH = 64
const PLAIN_MARKS: Record<string, string> = { '“': '"', '”': '"', '，': ',', '：': ':', '｛': '{', '｝': '}' }
const LITERALS: Record<string, unknown> = { true: true, false: false }

/** A text in double quotes or a comment, in which an apostrophe means nothing, or else a text in single quotes. */
const QUOTED = /"(?:[^"\\\n]|\\.){0,4000}"|\/\/.*|(?<=^|[\s{[,:])'((?:[^'\\\n]|\\.){0,4000})'/g
const doubleQuoted = (typed: string, inner?: string) =>
  inner === undefined ? typed : `"${inner.replaceAll(/\\.|"/g, (part) => ({ '"': '\\"', "\\'": "'" })[part] ?? part)}"`

/** An object's keys and values as they came. A key that is set twice is there twice. */
interface Open {
  isObject: boolean
  items: [key: string, value: unknown][]
  key?: string
}

/** The words, texts and marks of something like JSON. A text comes in a list of one, and one that is cut off not at all. */
function* tokensOf(text: string): Generator<string | [string]> {
  const scanner = createScanner(text, true)
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const source = text.substr(scanner.getTokenOffset(), scanner.getTokenLength())
    if (!source.startsWith('"')) yield source
    else if (!scanner.getTokenError()) yield [scanner.getTokenValue()]
    // A backslash that JSON does not know was meant as itself, as in "\s".
    else if (source.length > 1 && source.endsWith('"')) yield [source.slice(1, -1).replaceAll('\\\\', '\\')]
  }
}

function objectOf({ items }: Open): Record<string, unknown> {
  const values = new Map<string, unknown>()
  for (const [key, value] of items) values.set(key, values.has(key) ? [values.get(key), value].flat() : value)
  return Object.fromEntries(values)
}

/**
 * Every object that can be made out in a text that is not valid JSON, wherever it stands and whichever brackets, commas
 * or quotes are wrong around it. A key that is set twice has a list of its values.
 */
export function objectsIn(text: string): Record<string, unknown>[] {
  const found: Record<string, unknown>[] = []
  const open: Open[] = []

  function add(value: unknown) {
    const top = open.at(-1)
    if (!top) return
    if (top.isObject && top.key === undefined) return void (top.key = typeof value === 'string' ? value : undefined)
    top.items.push([top.key ?? '', value])
    top.key = undefined
  }

  function close() {
    const closed = open.pop()
    if (closed?.isObject) add(found[found.push(objectOf(closed)) - 1])
    else if (closed) add(closed.items.map(([, value]) => value))
  }

  const plain = text.replaceAll(/[“”，：｛｝]/g, (mark) => PLAIN_MARKS[mark]!).replaceAll(QUOTED, doubleQuoted)
  for (const token of tokensOf(plain)) {
    const top = open.at(-1)
    if (Array.isArray(token)) add(token[0])
    else if (token === '{' || token === '[') {
      // An object where a key should be: the one before it was never closed.
      if ((top?.isObject && top.key === undefined) || open.length >= MAX_DEPTH) close()
      open.push({ isObject: token === '{', items: [] })
    } else if (token === '}' || token === ']') close()
    else if (token === ',') delete top?.key
    else if (token === ':') {
      // A key in a list: the list was never closed.
      const key = top?.isObject === false ? top.items.pop()?.[1] : undefined
      if (typeof key !== 'string') continue
      close()
      add(key)
    } else if (/^-?\d/.test(token)) add(Number(token))
    else if (token) add(Object.hasOwn(LITERALS, token) ? LITERALS[token] : token.replaceAll(/^'|'$/g, ''))
  }
  while (open.length > 0) close()
  return found
}
