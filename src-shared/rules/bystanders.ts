import { constantsOf, lookedUp, MAX_COMMAND_CHARS } from '../shell/constants'
import { flatten, programOf } from '../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../shell/invocations'

const names = (list: string) => new Set(list.split(' '))

const FILTERS = names('grep egrep head tail cat wc cut findstr select-string out-null out-host write-host tee')
const ONLY_NAME = names(
  'echo printf logger write-output write-warning write-error pgrep pidof ps get-process which whereis type command ' +
    'get-command ls test [ [[ cd pushd set-location test-path chmod mkdir stat file readlink realpath journalctl',
)
/** Commands that only look or set up the shell, of programs that can also do more. */
const PREPARES =
  /^(?:systemctl (?:--user )?(?:status|is-active) |(?:conda|mamba|micromamba) activate |(?:source|\.) (?:\S*\/)?(?:activate|(?:local_)?setup\.\w+|env\.sh)$)/
/** The value names folders, not a program. */
const NAMES_FOLDERS = /^(?:env:)?(?:(?:PYTHON|LD_LIBRARY_|\w+_PREFIX_)?PATH|\w+_(?:HOME|DIR|ROOT))$/i
/** A redirection after one of these takes the output of other commands. */
const CLOSERS = names(' } done fi esac')
const NO_FILE = /^(?:\/dev\/(?:null|stdout|stderr|tty)|\$null|nul)$/i
const OUTPUT = /> ?\S+/g
const ONLY_TEXT = /^(?:throw +)?(?:['"][^(]*|\$\w+)$/i
const ONE_SUBSTITUTION = /^\w+=\$\([^()]*\)$/

function filesWritten({ program, words, outputs = [] }: Invocation): string[] {
  return program === 'tee' ? [...outputs, ...words.slice(1).filter((word) => word[0] !== '-')] : outputs
}

/** PowerShell's `if (…)`, whose commands are listed just before it. */
const isCondition = (item: Invocation | Invocations | undefined): boolean =>
  !Array.isArray(item) && item?.statement?.kind === 'keyword' && /^(?:if|elseif|while|until)$/.test(item.program)

const isLookup = (text: string): boolean => lookedUp(text) !== text

/** Leaves out the commands of substitutions, whose output becomes part of another command. */
const uncaptured = (tree: Invocations): Invocation[] =>
  tree.flatMap((item, index) => {
    if (!Array.isArray(item)) return item
    const [first, ...others] = flatten(item)
    // What a look-up prints is filled in, and judged, where it is used.
    if (first && others.length === 0 && isLookup(`$(${first.source})`)) return first
    return first?.joint === '$(' && !isCondition(tree[index + 1]) ? [] : uncaptured(item)
  })

/** Whether it changes where later commands run or are found, so that they need not name what it names. */
export const leadsTheWay = ({ program, words, assignments }: Invocation): boolean =>
  /^(?:cd|pushd|set-location)$/.test(program) ||
  (program !== 'systemctl' && PREPARES.test(words.join(' '))) ||
  assignments.some((text) => NAMES_FOLDERS.test(text.slice(0, text.indexOf('='))))

/** Whether it runs nothing, wherever it is. */
export const isInert = ({ program, words }: Invocation): boolean =>
  words.length === 0 ||
  (program !== '' && CLOSERS.has(program)) ||
  /^(?:sleep|start-sleep|true|false|:|exit|date|popd|else)$/.test(program)

/**
 * The commands that can name a program but never run it, such as `echo "armctl stopped"`. There are none in a call
 * where what they print could reach something that runs it.
 */
export function bystandersOf(shell: ShellCall, tree: Invocations): Set<Invocation> {
  const all = flatten(tree)
  const fillIn = constantsOf(shell, all)
  const isUsed = (file: string) =>
    all.some(
      ({ program, source }) =>
        !FILTERS.has(program) && !ONLY_NAME.has(program) && source.replace(OUTPUT, '').includes(file),
    )
  const printsOnly = (invocation: Invocation) =>
    filesWritten(invocation).every((file) => NO_FILE.test(file) || (file.endsWith('.log') && !isUsed(file)))
  const couldRunText = (invocation: Invocation) => {
    const { program, joint, words } = invocation
    if (program && /[$`(]/.test(programOf(fillIn(words[0] ?? '')))) return true
    if (program === 'exec') return true
    if (joint === '|') return !FILTERS.has(program) || !printsOnly(invocation)
    return CLOSERS.has(program) && !printsOnly(invocation)
  }
  if (shell.command.length > MAX_COMMAND_CHARS || all.some(couldRunText)) return new Set()

  /** It is read by nothing but its own assignment, as in `PATH=$PATH:/opt/armctl`. */
  const holdsFolders = (name: string) =>
    NAMES_FOLDERS.test(name) &&
    !all.some(({ program, source }) => program !== '' && RegExp(String.raw`\$\W?${name}\b`, 'i').test(source))
  /** Its value is judged where it is used, or as the command that gives it. */
  const isFollowed = (assignment: string) => {
    const name = assignment.slice(0, assignment.indexOf('='))
    const isConstant = fillIn(`$${name}`) !== `$${name}` && !/\$\{(?!\w+\})|\bexport\b|set -\w*a/.test(shell.command)
    const isCaptured = shell.dialect === 'bash' && ONE_SUBSTITUTION.test(assignment) && !isLookup(assignment)
    return isConstant || holdsFolders(name) || isCaptured
  }
  const standsBy = (invocation: Invocation) => {
    const { program, words, assignments, statement } = invocation
    if (assignments.length > 0) return program === '' && assignments.every(isFollowed)
    if (!printsOnly(invocation) || (program === 'printf' && words[1] === '-v')) return false
    const isText =
      statement?.kind === 'expression' && words.length === statement.word + 1 && ONLY_TEXT.test(invocation.source)
    const onlyNames = ONLY_NAME.has(program) || FILTERS.has(program) || PREPARES.test(words.join(' '))
    return isText || isCondition(invocation) || (onlyNames && !statement?.word)
  }
  return new Set(uncaptured(tree).filter(standsBy))
}
