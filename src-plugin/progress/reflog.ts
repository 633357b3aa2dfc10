import { join } from 'node:path'
import { statOf } from '../context/probe/files'
import type { Repository } from '../context/probe/repository'

/** Git notes here each move of HEAD, and what made it. */
export const reflogOf = ({ gitDir }: Repository): string => join(gitDir, 'logs', 'HEAD')

/** Where its next entry will begin. */
export const reflogEnd = async (repository: Repository): Promise<number> =>
  (await statOf(reflogOf(repository)))?.size ?? 0
