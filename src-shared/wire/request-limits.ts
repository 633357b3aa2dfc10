/** Of a command or a plan. A longer one is cut, and cannot be allowed. */
export const MAX_REQUEST_CHARS = 20_000
export const MAX_QUESTIONS = 20
export const MAX_OPTIONS = 30
/** For each DSH process. */
export const MAX_OPEN_REQUESTS = 100
/** Of a typed answer or a follow-up. */
export const MAX_MESSAGE_CHARS = 8000
