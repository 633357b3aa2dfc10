import type { HaltResult } from '#shared/api/devices'
import { printLines } from './terminal'

/** A device that may still be moving makes the command fail. */
export function printHaltResults(results: HaltResult[]): void {
  if (results.length > 0) printLines(results.map(({ text }) => text))
  if (results.some(({ outcome }) => outcome !== 'stopped')) process.exitCode = 1
}
