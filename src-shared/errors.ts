export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The `ENOENT`-style code of a system error. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined

/** Whether the operating system refused something, rather than the program going wrong. */
export const isSystemError = (error: unknown): boolean => error instanceof Error && 'syscall' in error
