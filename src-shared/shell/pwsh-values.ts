import { TooDeepError } from './grammar'
import { parseScript } from './parse'
import type { Command } from './parse'
import { programOf, pwshArguments, UNKNOWN } from './words'

const MAX_DEPTH = 8
export const MAX_VALUES = 50
const LISTERS = new Set(['get-childitem', 'gci', 'ls', 'dir'])
const FINDERS = new Set(['get-item', 'gi', 'resolve-path', 'rvpa', 'convert-path'])
const OPTION_WITH_VALUE = /^-(?:inc|exc|fil(?:t|$)|err|ea$|cred|stream|depth|attr)[a-z]*$/i
/** The properties that give an item's own path, or its name. */
const SAME_PATH = /^\.(?:FullName|Path|ProviderPath|PSPath)\b/i
const COMBINE = /^\[(?:System\.)?IO\.Path\]::Combine\(([^]*)\)$/i
const TEMP_PATH = /^\[(?:System\.)?IO\.Path\]::GetTempPath\(\)$/i

export const PWSH_RECURSE = /^(?:-r(?:e(?:c(?:u(?:r(?:se?)?)?)?)?)?(?::\$true)?|-rf|-fr|(?:\/[a-z])*\/s(?:\/[a-z])*)$/i

/** Unlike bash's, PowerShell's `*` takes in `.git`, which as a hidden folder needs `-Force`. */
export const takesHidden = (words: string[]): boolean =>
  words.some((word) => /^-fo/i.test(word)) && !words.some((word) => /^-(?:inc|exc|fi)/i.test(word))

/** The paths that a cmdlet is given. cmd.exe's switches, as in `/s/q`, are none. */
export const pwshOperands = (words: string[]): string[] =>
  words.slice(1).flatMap((word, index) => {
    if (OPTION_WITH_VALUE.test(words[index] ?? '') || /^(?:\/[a-z](?::-?\w)?)+$/i.test(word)) return []
    return word.startsWith('-') ? (/^-(?:path|literalpath):(.+)/i.exec(word)?.[1] ?? []) : word
  })

const joined = (heads: string[], tails: string[], between = ''): string[] =>
  heads.flatMap((head) => tails.map((tail) => head + between + tail)).slice(0, MAX_VALUES + 1)

function expressionValues(words: string[], depth: number): string[] {
  const values: string[][] = []
  for (const [index, word] of words.entries()) {
    if (/^-[a-z]+$/i.test(word)) return [UNKNOWN]
    if (word === '+') continue
    const own = pwshValues(word, depth)
    values.push(words[index - 1] === '+' ? joined(values.pop() ?? [], own) : own)
  }
  return values.flat()
}

/**
 * The paths that a statement gives, with `folder/*` for what is in a folder and `folder/**` for its whole tree.
 * Undefined if it is not known to give any.
 */
export function pwshOutput(
  { words, statement }: Pick<Command, 'words' | 'statement'>,
  depth = 0,
): string[] | undefined {
  if (statement?.kind === 'expression') return expressionValues(words.slice(statement.word), depth)
  const program = programOf(words[0])
  const valuesOf = (texts: string[]) => texts.flatMap((text) => pwshValues(text, depth))
  if (/^(?:get-location|gl|pwd)$/.test(program)) return ['$PWD']
  if (FINDERS.has(program) || program === 'echo' || program === 'write-output') return valuesOf(pwshOperands(words))
  if (LISTERS.has(program)) {
    const folders = valuesOf(pwshOperands(words))
    const isDeep = words.some((word) => PWSH_RECURSE.test(word) || /^-dep/i.test(word))
    return joined(folders.length > 0 ? folders : ['.'], isDeep ? ['**'] : takesHidden(words) ? ['*', '.*'] : ['*'], '/')
  }
  if (/^(?:new-item|ni|mkdir|md)$/.test(program)) {
    const { path = [], '': unnamed = [], name } = pwshArguments(words, ['path', 'name', 'itemtype', 'type'], ['force'])
    const [folder = '.'] = [...path, ...unnamed]
    return name ? joined(valuesOf([folder]), valuesOf(name), '/') : valuesOf([folder])
  }
  if (program !== 'join-path') return undefined
  const given = pwshArguments(words, ['path', 'childpath', 'additionalchildpath', 'erroraction'], ['resolve'])
  const { path = [], '': unnamed = [], childpath = [], additionalchildpath = [] } = given
  const [first = [UNKNOWN], ...rest] = [...path, ...unnamed, ...childpath, ...additionalchildpath].map((part) =>
    valuesOf([part]),
  )
  return rest.reduce((heads, tails) => joined(heads, tails, '/'), first)
}

function scriptValues(text: string, depth: number): string[] {
  const commands = parseScript(text, 'pwsh', 0).filter((item): item is Command => !Array.isArray(item))
  if (commands.length === 0) return [UNKNOWN]
  return commands.flatMap((command) => {
    // A filter gives no more than it was given.
    const filters = /^(?:where(?:-object)?|\?|sort(?:-object)?|select(?:-object)?)$/i
    if (command.piped) return command.joint !== '|' || filters.test(command.words[0] ?? '') ? [] : UNKNOWN
    return pwshOutput(command, depth) ?? UNKNOWN
  })
}

function closingAt(word: string, open: number): number {
  for (let index = open, depth = 0; index < word.length; index++) {
    if (word[index] === '(') depth++
    if (word[index] === ')' && --depth === 0) return index
  }
  return -1
}

/** The texts that a word stands for, as far as lists, `+`, `Join-Path` and `$( )` tell. Variables stay as typed. */
export function pwshValues(typed: string, depth = 0): string[] {
  if (COMBINE.test(typed)) return pwshValues(typed.replace(COMBINE, '(Join-Path $1)'), depth)
  if (TEMP_PATH.test(typed)) return ['${env:TEMP}/']
  // Braces end a variable's name, whatever is joined to it.
  const word = typed.replace(/\$((?:env:)?\w+)(\.\w+)?/gi, (whole, name: string, property = '', at: number) => {
    if (typed.lastIndexOf('(', at) >= 0) return whole
    const isProperty = whole.length === typed.length && property !== '' && !/^\.Name$/i.test(property)
    return SAME_PATH.test(property) ? `\${${name}}` : isProperty ? UNKNOWN : `\${${name}}${property}`
  })
  const group = /^@?\(|\$\(/.exec(word)
  if (!group) return [word.startsWith('[') && word.includes(']::') ? UNKNOWN : word]
  const open = group.index + group[0].length - 1
  const close = closingAt(word, open)
  const after = word.slice(close + 1)
  const isCall = group[0] !== '$(' && after.startsWith('.') && !SAME_PATH.test(after)
  if (close < 0 || isCall || depth >= MAX_DEPTH) return [UNKNOWN]
  try {
    const heads = joined([word.slice(0, group.index)], scriptValues(word.slice(open + 1, close), depth + 1))
    const values = joined(heads, pwshValues(after.replace(SAME_PATH, ''), depth + 1))
    return values.length > MAX_VALUES ? [UNKNOWN] : values
  } catch (error) {
    if (error instanceof TooDeepError) return [UNKNOWN]
    throw error
  }
}
