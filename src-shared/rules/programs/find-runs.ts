import type { PlainCall } from '../../plain-call'
import { flatten, invocationsOf, readCommands } from '../../shell/invocations'
import type { Invocation, ShellCall } from '../../shell/invocations'
import { ShellState } from '../../shell/shell-state'
import { isFd } from '../../shell/started'
import type { Machine } from '../machine'
import { NO_VALUES } from '../pieces'
import { beginsCommand } from './arguments'
import { BLANK } from './code-tokens'
import { interpreted, isUnknownName, takesText } from './kinds'
import { mentions } from './names'
import type { Program } from './names'
import type { Runs } from './run'
import { Search, valuesAtIn } from './search'
import { Sources } from './sources'
import { taskOf } from './tasks'
import { Variables } from './variables'

const BARE_NAME = /^[\w-]+$/

/** Whether a command could run something that the call does not name. Most cannot, and are spared the search. */
function mayHide(programs: Program[], invocation: Invocation): boolean {
  const { program, words, outer } = invocation
  if (outer || !BARE_NAME.test(words[0] ?? '-') || program === 'find' || isFd(program)) return true
  if (isUnknownName(words[0] ?? '')) return true
  if (interpreted(invocation) || taskOf(invocation) || invocation.placeholder !== undefined) return true
  return !takesText(invocation) && words.some((_word, at) => at > 0 && beginsCommand(programs, words, at))
}

/** The commands of a call that may run one of the programs. */
export function findRuns(programs: Program[], shell: ShellCall, call: PlainCall, machine: Machine): Runs {
  const tree = invocationsOf(shell)
  if (!tree) {
    const [invocation] = flatten(readCommands(BLANK, 'bash') ?? [])
    const run = { invocation: { ...invocation!, source: shell.command }, values: () => NO_VALUES, isUnclear: true }
    return { runs: [run], unread: [] }
  }
  const concerns = (one: Invocation) =>
    mayHide(programs, one) || mentions(programs, [...one.lead, ...one.words].join(' '))
  if (!flatten(tree).some(concerns)) return { runs: [], unread: [] }
  const around = { ...machine, workspace: call.folder }
  const start = new ShellState(around, shell.workdir ?? call.shellFolder)
  // A persistent shell that was reset is back in the workspace.
  const starts = call.shellFolder === undefined ? [start] : [start, new ShellState(around)]
  const search = new Search(programs, new Sources(machine, starts, call.folder), new Variables(machine.env))
  search.walk(tree, { state: start.fork(), valuesAt: valuesAtIn(shell, tree), piped: () => [], texts: [] })
  return search.found
}
