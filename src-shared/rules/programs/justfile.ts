import { afterOptions, optionValue } from '../../shell/words'
import { BLANK } from './code-tokens'
import type { Task } from './run'

const NAMES = ['justfile', 'Justfile', '.justfile']
/** `just` looks for its file in the folders above too. */
const FOLDERS = ['.', '..', '../..', '../../..']
const MAX_RECIPES = 100
const VALUED = /^(?:-[dfE]|--(?:justfile|working-directory|shell|shell-arg|color|dotenv-path|dotenv-filename))$/
const RUNS_NOTHING =
  /^(?:-[ehlnsV]|--(?:list|show|summary|dump|dry-run|evaluate|variables|fmt|edit|init|help|version))$/
const OVERRIDE = /^([\w-]+)=([^]*)/
const VARIABLE = /^(?:export +)?([\w-]+) *:= *(.*)/gm
const ALIAS = /^alias +([\w-]+) *:= *([\w-]+)/gm
const RECIPE = /^@?([\w-]+)((?: (?:"[^"\n]*"|'[^'\n]*'|[^:"'\n])*)?):(?!=)(.*)((?:\n(?:[ \t].*|(?=\n)))*)/gm
const PARAMETER = /([*+]?)\$?([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g
const NEED = /\(\s*([\w-]+)[^)]*\)|[\w-]+/g

type Values = Map<string, string>

/** Of an expression such as `bin / "armctl"` or `env("ARM", "armctl")`, the last part that is known stands for the whole. */
function valueOf(expression: string, values: Values): string {
  const [, ...plain] = /^\s*(?:"([^"]*)"|'([^']*)')\s*(?:#.*)?$/.exec(expression) ?? []
  const known = plain[0] ?? plain[1] ?? values.get(expression.trim())
  if (known !== undefined) return known
  const parts = [...expression.matchAll(/"([^"]*)"|'([^']*)'|[\w-]+/g)]
  return parts.map(([name, double, single]) => double ?? single ?? values.get(name)).findLast(Boolean) ?? BLANK
}

/** A recipe with a shebang is a script, in any language. Any other is lines of shell. */
function linesOf(body: string, values: Values): string {
  const indent = /^[ \t]+/m.exec(body)?.[0] ?? ''
  const lines = body
    .replaceAll(`\n${indent}`, '\n')
    .replaceAll(/\{\{(.{0,200}?)\}\}/g, (_, expression: string) => valueOf(expression, values))
    .trim()
  const [, interpreter] = /^#!(.*)/.exec(lines) ?? []
  return interpreter ? `${interpreter} <<'END_OF_RECIPE'\n${lines}\nEND_OF_RECIPE` : lines.replaceAll(/^[@-]+/gm, '')
}

/** The lines of the recipes that some words call, and of those that they need. */
function recipesIn(text: string, words: string[]): string {
  const variables: Values = new Map()
  const overrides = words.slice(0, (words.findIndex((word) => !OVERRIDE.test(word)) + 1 || words.length + 1) - 1)
  for (const [, name = '', expression = ''] of text.matchAll(VARIABLE)) {
    const override = overrides.find((word) => word.startsWith(`${name}=`))
    variables.set(name, override?.slice(name.length + 1) ?? valueOf(expression, variables))
  }
  const aliases = new Map([...text.matchAll(ALIAS)].map(([, alias, name]) => [alias, name]))
  const recipes = [...text.matchAll(RECIPE)]
  const lines: string[] = []
  let calls = 0

  /** Takes its arguments off the front of `given`. With none to take from, they are blanks. */
  function call(typed: string | undefined, given?: string[]) {
    const name = aliases.get(typed) ?? typed ?? recipes[0]?.[1]
    const offered = given && [...given]
    // There may be one for each system.
    for (const [, , parameters = '', needs = '', body = ''] of recipes.filter((recipe) => recipe[1] === name)) {
      if (++calls > MAX_RECIPES) return
      const values = new Map(variables)
      given?.splice(0, Infinity, ...(offered ?? []))
      for (const [, takesAll, parameter = '', fallback = "''"] of parameters.matchAll(PARAMETER)) {
        const taken = given?.splice(0, takesAll ? Infinity : 1).join(' ') ?? BLANK
        values.set(parameter, taken || valueOf(fallback, variables))
      }
      for (const [need, withArguments] of needs.replace(/#.*/, '').matchAll(NEED))
        call(withArguments ?? need, withArguments ? undefined : [])
      lines.push(linesOf(body, values))
    }
  }

  const given = words.slice(overrides.length)
  do call(given.shift(), given)
  while (given.length > 0)
  return lines.join('\n')
}

export function justRecipes(words: string[]): Task | undefined {
  const from = afterOptions(words, 1, VALUED)
  const options = words.slice(0, from)
  if (options.some((word) => RUNS_NOTHING.test(word))) return undefined
  // The first recipe may come after the folder that its file is in.
  const [, folder, first] = /^([^=]*)\/([\w-]*)$/.exec(words[from] ?? '') ?? []
  const called = folder === undefined ? words.slice(from) : [first || [], words.slice(from + 1)].flat()
  const file = optionValue(options, /^(?:-f|--justfile)$/)
  return {
    folder: folder ?? '.',
    files: file ? [file] : FOLDERS.flatMap((above) => NAMES.map((name) => `${above}/${name}`)),
    linesIn: (text) => recipesIn(text, called),
  }
}
