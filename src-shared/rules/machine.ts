import type { Surroundings } from '../shell/shell-state'

/** Runs `work` and returns its answer, or undefined if it had to be stopped. */
export type TimeLimit = <T>(work: () => T) => T | undefined

/** What the rules need of the computer on which a call would run. `node/this-machine.ts` gives this one. */
export interface Machine extends Omit<Surroundings, 'workspace'> {
  timeLimit: TimeLimit
}
