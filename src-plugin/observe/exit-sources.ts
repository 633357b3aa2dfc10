import { flatten } from '#shared/shell/invocations'
import type { Invocation, Invocations } from '#shared/shell/invocations'
import type { Joint } from '#shared/shell/parse'

type Item = Invocation | Invocations

export const CLOSERS = new Set(['}', 'fi', 'done', 'esac'])
const STOPS_AT_A_FAILURE = /\b(?:set|(?:ba|da|z)?sh)(?: +-\w+){0,5} +-[a-z]*e|\berrexit\b|\btrap .{0,200}\bERR\b/
const SETS_UP_SHELL = /(?:activate|(?:setup|env|conda|nvm|export)\.\w*sh|rc|profile|env|os-release)$/
const PRINTS = new Set(['echo', 'write-host', 'write-output'])

function jointOf(item: Item): Joint {
  if (!Array.isArray(item)) return item.joint
  const first = item.map(jointOf).find((joint, index) => joint !== '$(' || !Array.isArray(item[index]))
  return first ?? '$('
}

const isSubstitution = (item: Item | undefined) => Array.isArray(item) && jointOf(item) === '$('
const isCloser = (item: Item) => !Array.isArray(item) && CLOSERS.has(item.program)

export const isSourced = ({ program }: Invocation): boolean => program === 'source' || program === '.'
export const setsUpShell = ({ words }: Invocation): boolean => SETS_UP_SHELL.test(words[1] ?? '')

/** It may end the shell itself, wherever it stands. */
function leaves(command: Invocation): boolean {
  const { program, words, lead } = command
  if (isSourced(command)) return !setsUpShell(command)
  return (lead[0] === 'exec' && program !== '') || (/^(?:exit|return|throw)$/.test(program) && words[1] !== '0')
}

function endsBranch(next: Item): boolean {
  const [first] = flatten([next])
  return isCloser(next) || (!!first && /^(?:else|elif)\b/.test(first.wrappers.at(0) ?? first.source))
}

/**
 * Every command that a script's non-zero exit code may have come from: the last one, and each that could have kept it
 * from running. In doubt a command is included.
 */
export function exitSources(script: Invocations, text: string, output: string): Invocation[] {
  const all = flatten(script)
  // Which block of an `if` or a `case` ran last cannot be told from the end of the text.
  if (all.some(({ program }) => program === 'esac') || (all.at(-1)?.dialect === 'pwsh' && /\}\s*$/.test(text)))
    return all
  const pipefail = text.includes('pipefail')
  const errexit = STOPS_AT_A_FAILURE.test(text)
  let lines: Set<string> | undefined

  function wasHeard(item: Item): boolean {
    if (Array.isArray(item) || !PRINTS.has(item.program)) return false
    const said = item.words.slice(1).join(' ')
    return said !== '' && (lines ??= new Set(output.split(/\r?\n/))).has(said)
  }

  function sourcesIn(list: Invocations): Invocation[] {
    const sources: Invocations = []
    /** What follows the item in hand may not have run if that failed. */
    let chained = true
    let inBlock = false
    let blockCounts = false
    let next: Item | undefined
    for (let index = list.length - 1; index >= 0; index--) {
      const item = list[index]!
      if (isSubstitution(item)) continue
      const after = next ? jointOf(next) : ';'
      if (next && after !== '&&' && after !== '|') chained = false
      if (after === '&&' && !inBlock && wasHeard(item)) break
      const passesOn = after === '|' ? pipefail : after !== '||'
      const counts = chained || errexit || (inBlock && after === '&&') || (blockCounts && !!next && endsBranch(next))
      if (passesOn && counts) sources.push(ownSources(item, list[index - 1]))
      if (chained && isCloser(item)) {
        inBlock = true
        blockCounts ||= passesOn
      }
      next = item
    }
    return flatten(sources)
  }

  /** An assignment has the exit code of its substitution. */
  function ownSources(item: Item, before: Item | undefined): Invocation[] {
    if (Array.isArray(item)) return sourcesIn(item)
    return item.assignments.length > 0 && Array.isArray(before) && isSubstitution(before) ? sourcesIn(before) : [item]
  }

  return [...sourcesIn(script), ...all.filter(leaves)]
}
