import * as z from 'zod/mini'
import { amount, event, name, path, text } from './fields'
import { MAX_COMMITS, MAX_FILES, MAX_TODOS } from './progress-limits'

const todo = z.object({ text, status: z.enum(['pending', 'active', 'done']) })

const changedFile = z.object({
  /** From the top of the repository or, with none, from the session's folder. Absolute if it is outside them. */
  path,
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Its name before it was renamed. */
  from: z.optional(path),
  /** Null for a file that is binary, or too large to compare. */
  added: z.nullable(amount),
  removed: z.nullable(amount),
})

const commit = z.object({ hash: name, subject: text })

export type Todo = z.output<typeof todo>
export type ChangedFile = z.output<typeof changedFile>
export type Commit = z.output<typeof commit>

export const progressEvents = [
  /** The whole list was replaced. The counts include the items that did not fit. */
  event('todos', {
    session: name,
    done: amount,
    total: amount,
    current: z.optional(text),
    items: z.array(todo).check(z.maxLength(MAX_TODOS)),
  }),
  /** The model's latest words, masked. A long message has lost its middle. */
  event('message', { session: name, text }),
  /** Earlier messages were summarised away. `used` estimates the tokens that are left. */
  event('compaction', { session: name, used: z.optional(amount) }),
  /**
   * What a session and its subagents have changed in the stretch of work that began at `since`. It replaces the last
   * report of that stretch. A new one begins when someone else has changed a file, or in a new process.
   */
  event('changes', {
    session: name,
    since: amount,
    /** `tools`: Git could not be asked, so only what the file tools wrote is known. */
    source: z.enum(['git', 'tools']),
    /** DSH exited before its last calls were looked at. */
    partial: z.optional(z.boolean()),
    files: z.array(changedFile).check(z.maxLength(MAX_FILES)),
    /** The files that did not fit. */
    more: z.optional(z.object({ files: amount, added: amount, removed: amount })),
    /** Oldest first. */
    commits: z.array(commit).check(z.maxLength(MAX_COMMITS)),
  }),
] as const
