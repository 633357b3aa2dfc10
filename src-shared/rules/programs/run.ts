import type { Invocation } from '../../shell/invocations'
import type { ShellState } from '../../shell/shell-state'
import type { Values } from '../pieces'
import type { Source } from './sources'

/** One command that a call may run. */
export interface Run {
  invocation: Invocation
  values(): Values
  /** The script that it is in, as the call names it. */
  script?: string
  /** The command that starts it, or runs its script. */
  parent?: Run
  /** What it runs could not be told, so it may be any of the programs. */
  isUnclear?: boolean
}

export interface Runs {
  /** Those that name one of the programs, or are unclear. */
  runs: Run[]
  /** The scripts that were taken by their names alone: missing, on another computer, or run by another script. */
  unread: string[]
}

/** A command that runs lines of shell out of a project's file. */
export interface Task {
  folder: string
  /** The paths that its file may have in that folder, in the order that they are tried. */
  files: string[]
  linesIn(text: string): string
}

/** Where the search is. */
export interface Scope extends Pick<Run, 'script' | 'parent'> {
  state: ShellState
  valuesAt(invocation: Invocation): Values
  /** What the command before printed into the pipe. */
  piped(): Source[]
  /** The texts being read, outermost first. */
  texts: string[]
  /** It is in a file that was read, so no other is. */
  isInFile?: boolean
}

/** The scope of what one command runs. */
export type Within = Scope & { parent: Run }
