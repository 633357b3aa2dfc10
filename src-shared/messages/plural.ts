import { formatCount } from '../format'

/** A count with its English noun, such as "1 file" or "1,200 files". */
export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
