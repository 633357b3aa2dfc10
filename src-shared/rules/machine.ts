import type { Surroundings } from '../shell/shell-state'

/** Runs `work` and returns its answer, or undefined if it had to be stopped. */
export type TimeLimit = <T>(work: () => T) => T | undefined

/** A file that a call would run. It has its text, or else a fault. */
export interface ScriptFile {
  /** With links followed. */
  path: string
  text?: string
  /** `unreadable` is also for one that is too large, or no regular file. `late`: the disk did not answer in time. */
  fault?: 'binary' | 'unreadable' | 'late'
}

/** What the rules need of the computer on which a call would run. `node/this-machine.ts` gives this one. */
export interface Computer extends Omit<Surroundings, 'workspace'> {
  timeLimit: TimeLimit
}

/** The same with its files, which `withFiles` in `node/scripts/` has read beforehand. */
export interface Machine extends Computer {
  /** Undefined when there is no such file. */
  readScript(path: string): ScriptFile | undefined
  /** The names in a folder, or the first of very many. Undefined if the disk did not answer in time. */
  listFolder(path: string): string[] | undefined
}
