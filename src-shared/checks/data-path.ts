/** The step that `[*]` stands for. */
export const EVERY = '[*]'

const BRACKET = String.raw`\[\s*(?:(-?\d+)|("(?:[^"\\]|\\.)*")|'([^']*)'|\*?)\s*\]`
const STEP = new RegExp(String.raw`${BRACKET}|((?:(?!${BRACKET})[^.])+)`, 'g')
const ROOT = /^\$(?=$|[.[])/
/** A key such as `temp[C]`. Any other bracket is the syntax of some other path language. */
const KEY_WITH_UNIT = /^[^[\]]*(\[[^[\]?:,*'"(]+\][^[\]]*)*$/
/** What other path languages leave in a key: `a?.b`, `a."b.c"`, `a\.b`, `{.a}`, `@.a`, `a->b`, `len(a)`, or full-width signs. */
const FOREIGN_SIGN = /[[*|?"'`{}(=>［。．]|\\$|^@$/
const JSON_POINTER = /^\s*#?\//

const tokensOf = (path: string) => [...path.trim().replace(ROOT, '').matchAll(STEP)]

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted)
  } catch {
    return quoted.slice(1, -1)
  }
}

/** `$.a["b.c"][-1][*]` is `a`, `b.c`, `-1`, `EVERY`. An empty path is the whole value. */
export const splitPath = (path: string): string[] =>
  tokensOf(path).map(([, index, quoted, singleQuoted, bare]) =>
    quoted ? unquote(quoted) : (index ?? singleQuoted ?? (bare === undefined || bare === '*' ? EVERY : bare)),
  )

/** `unsupported` is a filter, a slice or the like. `ambiguous` is read as a key, but may not be meant as one. */
export function flawOf(path: string): 'unsupported' | 'ambiguous' | undefined {
  const keys = tokensOf(path).map(([, , , , bare = '']) => bare)
  if (/^\s*\$?\.\./.test(path) || !keys.every((key) => KEY_WITH_UNIT.test(key))) return 'unsupported'
  const isForeign = JSON_POINTER.test(path) || keys.some((key) => FOREIGN_SIGN.test(key) && key !== '*')
  return isForeign ? 'ambiguous' : undefined
}

/** The path of an item or a key of what `path` leads to, written so that it leads nowhere else. */
export function pathTo(path: string, step: string | number): string {
  if (typeof step === 'number') return `${path}[${step}]`
  const needsQuotes = /[.\]]|^\s|\s$|^\$?$/.test(step) || FOREIGN_SIGN.test(step) || (!path && JSON_POINTER.test(step))
  if (needsQuotes) return `${path}[${JSON.stringify(step)}]`
  return path ? `${path}.${step}` : step
}
