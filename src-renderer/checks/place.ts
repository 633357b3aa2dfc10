import type { CheckStatus } from '#shared/checks/status'
import { fullId } from '#shared/computer-ids'

type Named = Pick<CheckStatus, 'key' | 'computer'>

export const fullKey = ({ key, computer }: Named): string => fullId(key, computer)

/** What opens a check's panel above the list of every computer's checks. */
export const placeOfCheck = ({ key, computer }: Named): Record<string, string> => ({
  check: key,
  ...(computer && { checkOn: computer }),
})
