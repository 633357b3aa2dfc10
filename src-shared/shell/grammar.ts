export type Dialect = 'bash' | 'pwsh'

/** Thrown for a script that is past one of the reader's limits. */
export class TooDeepError extends Error {}

export const GRAMMARS = {
  bash: {
    escape: '\\',
    plain: /[^\s'"\\`$;&|()<>]+/y,
    quoted: /[^"\\`$]+/y,
    singleQuoted: /'[^']*'?/y,
    separator: /&&|\|\||\|&?|[;&\n]/y,
    blank: /(?:[^\S\n]|\\\r?\n)+|#.*/y,
    redirection: /\d?(?:<<<|<<-?|[<>]&|>>|>\||[<>](?!\())|&>>?/y,
  },
  pwsh: {
    escape: '`',
    plain: /[^\s'"`$;&|(){}<>,]+/y,
    quoted: /[^"`$]+/y,
    singleQuoted: /'[^']*(?:''[^']*)*'?/y,
    separator: /&&|\|\||[|;&\n{}]/y,
    blank: /(?:[^\S\n]|`\r?\n)+|,\s*|#.*|<#[^]*?(?:#>|$)/y,
    redirection: /[\d*]?(?:>&|>>?|<)/y,
  },
}

const TYPE = String.raw`\[[\w.,[\] ]{1,80}\] *`
const VARIABLE = String.raw`\$(?:[\w:]+|\{[^}]{1,80}\})(?:\.\w+|\[[^\]]{0,80}\]){0,8}`

/** How a PowerShell statement can begin. */
export const PWSH = {
  /** `$name in` is the head of a `foreach`. */
  assignment: RegExp(
    String.raw`(?:${TYPE})?(${VARIABLE}(?: *, *${VARIABLE}){0,8})[ \t]*((?:[-+*/%]|\?\?)?=|\bin\b)`,
    'iy',
  ),
  key: /([\w-]+|'[^']{0,80}'|"[^"]{0,80}")[ \t]*(=)/y,
  handsOn: /(?:return|throw|exit)(?=[ \t(])/iy,
  call: /&(?!&)|\.(?=[\s{(])/y,
  keyword:
    /(?:if|elseif|else|foreach|for|while|until|do|switch|try|catch|finally|function|filter|param|trap|begin|process|end)(?=[\s({]|$)/iy,
  /** A quoted word with a bare one after it is no expression: it is how cmd.exe runs a path with spaces. */
  expression: /[$(+!-]|\[\w|@[({'"]|\d+(?![\w.]{0,80}[a-z])|(['"])(?![^'"]*\1[ \t]+[a-z/])/iy,
  /** In an expression, a plus is a word of its own. */
  operand: /[^\s'"`$;&|(){}<>,+]+/y,
  hereString: /@(['"])[ \t]*\r?\n[^]*?(?:\n\1@|$)/y,
  escapes: { n: '\n', r: '\r', t: '\t' } as Record<string, string>,
}
