import type { PlainCall } from '#shared/plain-call'
import { shellCallOf } from '#shared/shell/invocations'

const POLLING_TOOLS = new Set(['job_output', 'job_list', 'list_agents', 'status_check', 'runtime_env'])
const SLEEPS = /(?:^|[;&|\n'"]|\bdo) *(?:sleep|Start-Sleep) /
/** A command that waits does so at its start or its end. */
const SLEEP_SEARCH_CHARS = 200

/** A job poll, or a command that sleeps. */
export function waits(call: PlainCall): boolean {
  const command = shellCallOf(call)?.command
  if (command === undefined) return POLLING_TOOLS.has(call.tool)
  if (command.length <= 2 * SLEEP_SEARCH_CHARS) return SLEEPS.test(command)
  return SLEEPS.test(command.slice(0, SLEEP_SEARCH_CHARS)) || SLEEPS.test(command.slice(-SLEEP_SEARCH_CHARS))
}
