import { flatten } from './invocations'
import type { Invocation, Invocations } from './invocations'

const KEYWORDS =
  /^(?:(?:if|then|elif|else|while|until|do|for|select|case|time|!|\{|function\s+\S+|fi|done|esac|\})(?:\s+|$))+/
const OPENS = new Set(['if', 'while', 'until', 'for', 'select', 'case', '{'])
const CLOSES = new Set(['fi', 'done', 'esac', '}'])
const TO_BACKGROUND = /^[^;\n]*?(?<![&<>|])&(?![&>])/
const MAX_ASSIGNMENTS = 50

interface Made {
  by: Invocation
  /** How many of bash's compound commands are open around it. */
  depth: number
  /** It follows `&&`, so only the rest of that chain is sure of it. */
  isChained: boolean
}

const jointOf = (item: Invocation | Invocations | undefined) => (Array.isArray(item) ? flatten(item)[0] : item)?.joint

/** For each command, the assignments that have surely run in its shell by the time that it does. */
export function sureAssignments(script: string, tree: Invocations): Map<Invocation, Invocation[]> {
  const found = new Map<Invocation, Invocation[]>()
  let count = 0
  const inBackground = ({ source }: Invocation) => {
    const at = script.indexOf(source)
    return at >= 0 && TO_BACKGROUND.test(script.slice(at + source.length))
  }

  function walk(list: Invocations, inherited: Invocation[]) {
    const open: string[] = []
    let made: Made[] = []
    for (const [index, item] of list.entries()) {
      const joint = index === 0 ? ';' : jointOf(item)
      const isList = Array.isArray(item)
      if (joint !== '&&' && joint !== '|') made = made.filter(({ isChained }) => !isChained)
      const keywords = !isList && item.dialect === 'bash' ? KEYWORDS.exec(item.source)?.[0].split(/\s+/) : undefined
      for (const word of keywords ?? []) {
        if (OPENS.has(word)) open.push(word)
        if (!CLOSES.has(word) && word !== 'else' && word !== 'elif') continue
        made = made.filter(({ depth }) => depth < open.length)
        if (CLOSES.has(word)) open.pop()
      }
      const inSight = made.filter(({ by }) => by.block === undefined || (!isList && by.block === item.block))
      const sure = [...inherited, ...inSight.map(({ by }) => by)]
      if (isList) {
        walk(item, sure)
        continue
      }
      found.set(item, sure)
      if (item.assignments.length === 0 || ++count > MAX_ASSIGNMENTS) continue
      const inSubshell = item.dialect === 'bash' && (jointOf(list[index + 1]) === '|' || inBackground(item))
      // The branches of a `case` are not told apart.
      if (joint === '||' || joint === '|' || inSubshell || open.at(-1) === 'case') continue
      made.push({ by: item, depth: open.length, isChained: joint === '&&' })
    }
  }

  walk(tree, [])
  return found
}

const QUOTED = /"(?:[^"\\]|\\[^])*"|'[^']*'/g
const SAME_SHELL = /^(?:eval|trap|iex|invoke-expression)$/

/** Whether a command passes on `$name` as it is written, for another shell or program to read. */
function passesOn({ source, input = '' }: Invocation, name: string): boolean {
  const reference = String.raw`\$\{?${name}\b`
  const kept: string[] = source.match(QUOTED)?.filter((text) => text[0] === "'") ?? []
  if (/<<-? *['"\\]/.test(source)) kept.push(input)
  return RegExp(reference, 'i').test(kept.join()) || RegExp(String.raw`[\\\x60]${reference}`, 'i').test(source + input)
}

/** Whether the shell that made an assignment is the one that fills it into a command, as in `ssh robot "armctl $c"` and not `'armctl $c'`. */
export function reaches(assignment: Invocation, invocation: Invocation): boolean {
  const names = assignment.assignments.map((text) => text.slice(0, text.indexOf('=')))
  let holder = invocation
  while (holder.outer && holder.outer !== assignment.outer) holder = holder.outer
  if (holder.outer !== assignment.outer) return false
  const isInherited =
    holder !== invocation &&
    assignment.source.startsWith('export ') &&
    holder.lead.length === 0 &&
    invocation.place === holder.place
  return isInherited || SAME_SHELL.test(holder.program) || !names.some((name) => passesOn(holder, name))
}
