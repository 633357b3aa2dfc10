import { valueAt } from '../../input/json-path'
import type { Invocation } from '../../shell/invocations'
import { afterOptions, optionValue } from '../../shell/words'
import { justRecipes } from './justfile'
import type { Task } from './run'

const NPM_FOLDER = /^(?:--prefix|-C|--dir|--cwd)$/
const NPM_OWN = /^(?:i|install|ci|add|remove|ls|list|view|info|search|update|audit|why|config|version)$/
const MAX_TARGETS = 100

function scriptsIn(text: string, name: string): string {
  try {
    const manifest: unknown = JSON.parse(text)
    const lines = [`pre${name}`, name, `post${name}`].map((key) => valueAt(manifest, ['scripts', key]))
    return lines.filter((line) => typeof line === 'string').join('\n')
  } catch {
    return ''
  }
}

function packageScript(words: string[]): Task | undefined {
  const first = afterOptions(words, 1, NPM_FOLDER)
  const name = words[/^run(?:-script)?$/.test(words[first] ?? '') ? afterOptions(words, first + 1, NPM_FOLDER) : first]
  if (!name || NPM_OWN.test(words[first] ?? '')) return undefined
  return {
    folder: optionValue(words, NPM_FOLDER) ?? '.',
    files: ['package.json'],
    linesIn: (text) => scriptsIn(text, name),
  }
}

/** The recipes of some targets and of those that they need, after the file's variables. */
function recipesIn(text: string, goals: string[]): string {
  const lines = text.replaceAll('\\\n', ' ').replaceAll(/(?<!\$)\$\((\w+)\)/g, '${$1}')
  const rules = [...lines.matchAll(/^([^\s#:=][^:=\n]*)::?(?!=)(.*)((?:\n(?:\t.*|#.*|))*)/gm)].map(
    ([, targets = '', needs = '', recipe = '']) => ({ targets: targets.trim().split(/\s+/), needs, recipe }),
  )
  const wanted = new Set(goals.length > 0 ? goals : rules.find(({ targets }) => targets[0]?.[0] !== '.')?.targets)
  const recipes: string[] = []
  for (const target of wanted) {
    for (const { needs, recipe } of rules.filter(({ targets }) => targets.includes(target))) {
      for (const need of needs.split(/\s+/)) if (wanted.size < MAX_TARGETS) wanted.add(need)
      recipes.push(`${needs.split(';').slice(1).join(';')}${recipe.replaceAll(/^\t[@+\s-]*/gm, '')}`)
    }
  }
  const variables = [...lines.matchAll(/^(\w+) *[:?]?= *([^'\n#]*)/gm)].map(([, name, value]) => `${name}='${value}'`)
  return [...variables, ...recipes].join('\n').replaceAll('$$', '$')
}

function makeTargets(words: string[]): Task | undefined {
  if (words.some((word) => /^(?:-n|--dry-run|--just-print|--version)$/.test(word))) return undefined
  const goals = words.filter((word, at) => at > 0 && !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(words[at - 1] ?? ''))
  return {
    folder: optionValue(words, /^(?:-C|--directory)$/) ?? '.',
    files: [optionValue(words, /^(?:-f|--file)$/) ?? ['GNUmakefile', 'Makefile', 'makefile']].flat(),
    linesIn: (text) => recipesIn(text, goals),
  }
}

export function taskOf({ program, words }: Invocation): Task | undefined {
  if (/^(?:npm|pnpm|yarn)(?:\.cmd)?$/.test(program)) return packageScript(words)
  if (program === 'just') return justRecipes(words)
  return /^g?make$/.test(program) ? makeTargets(words) : undefined
}
