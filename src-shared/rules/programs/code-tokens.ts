/** What stands for a part of a command that is decided as the code runs. */
export const BLANK = '$unknown'

export interface Token {
  kind: 'text' | 'name' | 'sign'
  /** Of a text, without its quotes and escapes. */
  value: string
  /** What comes before a text's quote, such as Python's `f`, or the quote of a template. */
  prefix?: string
}

const HASH_COMMENT = String.raw`(?<![$\w.])#.*`
const SLASH_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`
const TEXT = String.raw`([a-zA-Z]{0,2})("""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|\x60(?:[^\x60\\]|\\[^])*\x60?)`
const tokenPattern = (comment: string) =>
  RegExp(String.raw`${comment}|${TEXT}|([\w$]+(?:\.[\w$]+)*)|([=!+]=+|=>|\n|\S)`, 'g')
/** In Python two slashes divide. */
const TOKENS = { python: tokenPattern(HASH_COMMENT), code: tokenPattern(`${HASH_COMMENT}|${SLASH_COMMENT}`) }
export type CodeLanguage = keyof typeof TOKENS
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '\n': '', '"': '"', "'": "'", '\\': '\\', '`': '`' }

function textOf(prefix: string, quoted: string): Token {
  const length = /^(?:"""|''')/.test(quoted) ? 3 : 1
  const body = quoted.slice(length, -length)
  const value = /r/i.test(prefix) ? body : body.replaceAll(/\\([^])/g, (typed, char: string) => ESCAPES[char] ?? typed)
  return { kind: 'text', value, prefix: quoted[0] === '`' ? '`' : prefix.toLowerCase() }
}

/** The texts, names and signs of Python, JavaScript and their like, without comments. */
function tokenize(code: string, language: CodeLanguage): Token[] {
  const tokens: Token[] = []
  for (const [, prefix = '', quoted, name, sign] of code.matchAll(TOKENS[language])) {
    if (quoted) tokens.push(textOf(prefix, quoted))
    else if (name) tokens.push({ kind: 'name', value: name })
    else if (sign) tokens.push({ kind: 'sign', value: sign })
  }
  return tokens
}

export const isSign = (token: Token | undefined, signs: RegExp): boolean =>
  token?.kind === 'sign' && signs.test(token.value)

/** Fills in the `{name}` of a Python f-string and the `${name}` of a template. */
function filledIn(token: Token, constants: Map<string, Token>): Token {
  const valueOf = (name: string) => constants.get(name.trim())?.value ?? BLANK
  if (token.prefix === '`') {
    return { ...token, value: token.value.replaceAll(/\$\{([^{}]{0,200})\}/g, (_, name: string) => valueOf(name)) }
  }
  if (!token.prefix?.includes('f')) return token
  const value = token.value.replaceAll(/\{\{|\}\}|\{([^{}]{0,200})\}/g, (typed, name?: string) =>
    name === undefined ? typed.slice(1) : valueOf(name),
  )
  return { ...token, value }
}

/** The code's tokens. A name that is given one short text and nothing else is replaced by it wherever it is used. */
export function tokensOf(code: string, language: CodeLanguage): Token[] {
  const tokens = tokenize(code, language)
  const definedAt = new Map<string, number>()
  const used = new Set<string>()
  tokens.forEach(({ kind, value }, at) => {
    if (kind === 'text') for (const [name] of value.matchAll(/(?<=\{)[\w.]+(?=\})/g)) used.add(name)
    if (kind !== 'name') return
    // `line.split()` is not filled in, so that text stays where it is given.
    if (value.includes('.')) definedAt.set(value.slice(0, value.lastIndexOf('.')), -1)
    if (!isSign(tokens[at + 1], /^\+?=$/)) return void used.add(value)
    const text = tokens[at + 2]
    const isPlain = tokens[at + 1]?.value === '=' && text?.kind === 'text' && !text.prefix && text.value.length <= 500
    const ends = !tokens[at + 3] || isSign(tokens[at + 3], /^[\n;]$/)
    definedAt.set(value, isPlain && ends && !definedAt.has(value) ? at : -1)
  })
  const definitions = [...definedAt].filter(([name, at]) => at >= 0 && used.has(name))
  const constants = new Map(definitions.map(([name, at]) => [name, tokens[at + 2]!]))
  const dropped = new Set(definitions.flatMap(([, at]) => [at, at + 1, at + 2]))
  return tokens
    .filter((_token, at) => !dropped.has(at))
    .map((token) => (token.kind === 'name' ? (constants.get(token.value) ?? token) : filledIn(token, constants)))
}
