import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Language } from '#shared/messages/define'
import { judgementMessages } from '#shared/messages/judgement'
import { expandHome } from '#shared/node/paths'

/** DSH's shell tool on this computer. */
export const OWN_SHELL = process.platform === 'win32' ? 'pwsh' : 'bash'

/** The folder in which a typed command is judged. In one that is not there, each script would pass unread. */
export function existingFolder(typed: string, language: Language): string {
  const folder = resolve(expandHome(typed))
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder
  throw new Error(judgementMessages[language].noFolder(folder))
}
