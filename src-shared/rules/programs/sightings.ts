import { isRecord } from '../../records'
import type { Invocation, ShellCall } from '../../shell/invocations'
import type { Machine } from '../machine'
import { pieceOf } from '../pieces'
import type { Piece } from '../pieces'
import type { Subject } from '../subject'
import { BLANK } from './code-tokens'
import { isNamed, mayBeRunOf } from './names'
import type { Program } from './names'
import { findRuns } from './find-runs'
import type { Run, Runs } from './run'

/** Where a call runs a program, for a person or the model to read. */
export interface Sighting {
  command: string
  /** The script that the command is in. */
  script?: string
  /** What `command` runs could not be read, so it may be the program. */
  isUnclear?: boolean
}

/** Another tool's `command` is taken for a line of bash, as that of a tool for SSH is. */
function commandOf({ shell, call: { args } }: Subject): ShellCall | undefined {
  const command = isRecord(args) && (args.command ?? args.cmd)
  return shell ?? (typeof command === 'string' ? { command, dialect: 'bash' } : undefined)
}

export function runsOf(programs: Program[], subject: Subject, machine: Machine): Runs {
  const shell = commandOf(subject)
  return shell ? findRuns(programs, shell, subject.call, machine) : { runs: [], unread: [] }
}

/** The commands that a run is inside, innermost first. */
const ancestorsOf = ({ parent }: Run): Run[] => (parent ? [parent, ...ancestorsOf(parent)] : [])

/** An exception is written with the program's name as the rule has it, whatever its path, case or extension in the call. */
function piecesOf(run: Run, program?: Program): Piece[] {
  const { invocation } = run
  const words = [program?.name ?? '', ...invocation.words.slice(1)]
  const named: Invocation = { ...invocation, words, source: words.join(' ') }
  return [invocation, ...(program ? [named] : [])].map((one) => pieceOf(one, run.values()))
}

/** Each run of one of the programs, with the commands that an exception may name to cover it. */
export function* sightingsOf(programs: Program[], runs: Run[]): Generator<{ sighting: Sighting; pieces: Piece[] }> {
  if (programs.length === 0) return
  for (const run of runs) {
    const { invocation, script, isUnclear } = run
    const words = invocation.placeholder === undefined ? invocation.words : withItems(invocation)
    const program = programs.find((one) => mayBeRunOf(one, words))
    if (!program && !isUnclear) continue
    const scripts = ancestorsOf(run).filter((outer) => outer.script !== script)
    // The program may itself be a script, which is judged by how it is called and not by what is in it.
    const isItself = ({ invocation: outer }: Run) => programs.some((one) => isNamed(one, outer.words[0] ?? ''))
    if (scripts.some((outer) => isItself(outer) && script === outer.invocation.words[0])) continue
    const own = isUnclear && !run.parent ? [] : piecesOf(run, isUnclear ? undefined : program)
    const callers = scripts.slice(0, 1).flatMap((outer) => piecesOf(outer))
    yield { sighting: { command: invocation.source, script, isUnclear }, pieces: [...own, ...callers] }
  }
}

/** Its words, with a blank where `xargs` or the like puts an item. */
const withItems = ({ words, placeholder }: Invocation): string[] =>
  placeholder ? words.map((word) => word.replaceAll(placeholder, () => BLANK)) : [...words, BLANK]
