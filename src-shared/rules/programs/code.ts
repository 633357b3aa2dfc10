import { BLANK, isSign, tokensOf } from './code-tokens'
import type { CodeLanguage, Token } from './code-tokens'

/** A line for a shell, or a program and its arguments. */
export type CodeCommand = string | string[]

/** The last part of the name of something that starts a process, or of a helper that well may. */
const SPAWNS =
  /(?:^|\.)(?:system|popen\d?|p?spawn\w*|exec(?!utable)\w*|_?run\w*|call|check_\w+|get(?:status)?output|(?:s?sh|shell|cmd|sudo)(?:_\w+)?|send(?:line)?|passthru|proc_open|create_subprocess_\w+|subprocess|command|start(?:file)?|\$)$/i
/** What is given to one of these is printed, searched for or opened. */
const TAKES_TEXT =
  /(?:^|\.)(?:e?print\w*|puts|say|echo|log|debug|info|warn\w*|\w*error|\w*exception|critical|die|exit|input|write\w*|open|read\w*|exists\w*|is_?file|search|match|test|find\w*|compile|r?index\w*|count|includes|replace\w*|sub|(?:starts|ends)_?with|require|getlogger|add_argument|argumentparser|assert\w*)$/i
const LEADS_VALUE = /^(?:return|yield|in|of|if|else|or|and)$/
const OPENS = /^[([{]$/
const CLOSES = /^[)\]}]$/
const MAX_LIST_TOKENS = 200

/** The words of `"armctl", "move", speed]` or `'armctl', ['move'])`, and where they end. */
function listFrom(tokens: Token[], from: number): { words: string[]; end: number } {
  const words: string[] = []
  let item: Token[] = []
  let depth = 0
  let end = from
  const finish = () => {
    if (item.length > 0) words.push(item.length === 1 && item[0]?.kind === 'text' ? item[0].value : BLANK)
    item = []
  }
  for (; end < tokens.length && end < from + MAX_LIST_TOKENS; end++) {
    const token = tokens[end]!
    if (isSign(token, /^\n$/) || (depth === 0 && item.length === 0 && isSign(token, /^\[$/))) continue
    if (depth === 0 && (isSign(token, CLOSES) || isSign(token, /^[{;]$/))) break
    // A keyword argument, or a callback.
    if (depth === 0 && isSign(token, /^=>?$/)) return { words, end }
    if (depth === 0 && isSign(token, /^,$/)) finish()
    else {
      depth += isSign(token, OPENS) ? 1 : isSign(token, CLOSES) ? -1 : 0
      item.push(token)
    }
  }
  finish()
  return { words: isSign(tokens[end + 1], /^[+.]$/) ? [...words, BLANK] : words, end }
}

/** The line that begins at a text, with what is added to it, and where it ends. */
function lineFrom(tokens: Token[], from: number): { line: string; end: number } {
  let line = ''
  let end = from
  for (; tokens[end]?.kind === 'text'; end++) {
    line += tokens[end]!.value
    if (isSign(tokens[end + 1], /^[+\n]$/) && tokens[end + 2]?.kind === 'text') end++
  }
  const isFilledIn = isSign(tokens[end], /^[+%.]$/) && !/^(?:split|strip|trim)$/.test(tokens[end + 1]?.value ?? '')
  if (!isFilledIn) return { line, end }
  const marked = line.replaceAll(/\{[\w:.!]{0,40}\}|%[-\d.]{0,8}[a-z]/g, () => BLANK)
  return { line: marked === line ? `${line} ${BLANK}` : marked, end }
}

/** The variables that more is added to after they are set. */
const namesThatGrow = (tokens: Token[]): Set<string> =>
  new Set(
    tokens.flatMap(({ kind, value }, at) => {
      if (kind !== 'name') return []
      return isSign(tokens[at + 1], /^\+=$/) ? value : (/^(.+)\.(?:append|extend|push)$/.exec(value)?.[1] ?? [])
    }),
  )

const isCompared = (token: Token | undefined): boolean =>
  isSign(token, /^[=!]=+$/) || (token?.kind === 'name' && /^(?:in|not|from|import|print|puts|echo)$/.test(token.value))

/** As in `{ "armctl": 1 }` and `settings["armctl"]`. */
function isKey(tokens: Token[], at: number): boolean {
  const [owner, before, after] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]]
  if (isSign(after, /^:$/)) return isSign(before, /^[{,\n]$/)
  const isIndexed = owner?.kind === 'name' ? !LEADS_VALUE.test(owner.value) : isSign(owner, /^\]$/)
  return isIndexed && isSign(before, /^\[$/) && isSign(after, /^\]$/)
}

/**
 * The commands that Python, JavaScript or the like may run: in code that can start a process at all, each text and list of
 * texts that is not plainly printed, compared or opened.
 */
export function commandsIn(code: string, language: CodeLanguage): CodeCommand[] {
  const tokens = tokensOf(code, language)
  const grown = namesThatGrow(tokens)
  const spawns = tokens.some(({ kind, value }) =>
    kind === 'name' ? SPAWNS.test(value) : value.endsWith('child_process'),
  )
  const commands: CodeCommand[] = []
  /** The name before each open bracket. */
  const callees: string[] = []
  for (let at = 0; at < tokens.length; at++) {
    const [before, token, after] = [tokens[at - 1], tokens[at]!, tokens[at + 1]]
    if (isSign(token, OPENS)) callees.push(before?.kind === 'name' && token.value === '(' ? before.value : '')
    else if (isSign(token, CLOSES)) callees.pop()
    // Perl, Ruby and PHP run what is in backticks.
    if (token.kind !== 'text' || (!spawns && token.prefix !== '`')) continue
    const callee = callees.at(-1) || callees.at(-2) || ''
    const isDocstring = callees.length === 0 && (!before || isSign(before, /^\n$/)) && token.prefix !== '`'
    if (TAKES_TEXT.test(callee) || isDocstring || isCompared(before) || isCompared(after) || isKey(tokens, at)) continue

    const isOneWord = !/\s/.test(token.value) || /^[a-z]:[\\/].*\.\w+$/i.test(token.value)
    const owner = tokens[at - (isSign(before, OPENS) ? 3 : 2)]
    const more = owner && grown.has(owner.value) ? [BLANK] : []
    const isInList = callees.at(-1) === '' || SPAWNS.test(callee)
    if (isOneWord && isInList && isSign(after, /^,$/)) {
      const { words, end } = listFrom(tokens, at)
      commands.push([...words, ...more])
      // The brackets in it are balanced, but for that of a list of arguments.
      if (tokens[end]?.value === ']' && isSign(tokens[at + 2], /^\[$/)) callees.push('')
      at = end - 1
    } else {
      const { line, end } = lineFrom(tokens, at)
      // A name by itself gets its arguments elsewhere.
      commands.push(isOneWord && end === at + 1 ? [token.value, BLANK] : [line, ...more].join(' '))
      at = end - 1
    }
  }
  return commands
}
