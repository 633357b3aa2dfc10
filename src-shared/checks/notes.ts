import { isRecord } from '../records'
import { NOTE_KEY } from './fields'

/** `_status` and `name` are data paths, so only a key that plainly says so is a note among the rules. */
export const isNoteAmongRules = (path: string, rule: unknown): boolean =>
  !isRecord(rule) && /^(\/\/|#|[_$](comment|note))/.test(path)

/** Whether a key of a rule asks for something, and is not a note or a null. */
export const isCondition = (key: string, value: unknown): boolean =>
  key === 'equals' || (value !== null && !NOTE_KEY.test(key))
