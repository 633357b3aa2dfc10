import type { HostResult } from './host'

/** A result in place of a tool's own, worded as DSH words an error that was thrown. */
export const errorResult = (message: string, info: { name: string; code: string }): HostResult => ({
  isError: true,
  error: { message, info },
  content: [{ type: 'text', text: `Error: ${message}` }],
})
