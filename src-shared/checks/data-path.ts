/** The step that `[*]` stands for. */
export const EVERY = '[*]'

const BRACKET = String.raw`\[\s*(?:(-?\d+)|("(?:[^"\\]|\\.)*")|'([^']*)'|\*?)\s*\]`
const STEP = new RegExp(String.raw`${BRACKET}|((?:(?!${BRACKET})[^.])+)`, 'g')
const ROOT = /^\$(?=$|[.[])/
/** A key such as `temp[C]`. Any other bracket is the syntax of some other path language. */
const KEY_WITH_UNIT = /^[^[\]]*(\[[^[\]?:,*'"(]+\][^[\]]*)*$/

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
  return keys.some((key) => /[[*|]/.test(key) && key !== '*') ? 'ambiguous' : undefined
}

/** The path of an item or a key of what `path` leads to, written so that it leads nowhere else. */
export function pathTo(path: string, step: string | number): string {
  if (typeof step === 'number') return `${path}[${step}]`
  if (/[.[\]*|]|^\s|\s$|^\$?$/.test(step)) return `${path}[${JSON.stringify(step)}]`
  return path ? `${path}.${step}` : step
}
