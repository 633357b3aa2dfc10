import type { ComputerView } from '#shared/api/computers'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { VERSION } from '#shared/version'

/** A release comes after its own pre-releases. */
function isOlder(a: string, b: string): boolean {
  const [[coreA = '', preA], [coreB = '', preB]] = [a.split(/-(.*)/), b.split(/-(.*)/)]
  const compare = (x: string, y: string) => x.localeCompare(y, 'en', { numeric: true })
  return (compare(coreA, coreB) || (preA && preB ? compare(preA, preB) : preA ? -1 : 1)) < 0
}

/** Which side to update, if they differ. */
export function compareVersions(
  id: string,
  there: string | undefined,
  language: Language,
  here = VERSION,
): Pick<ComputerView, 'update' | 'mismatch'> {
  if (there === undefined || there === here) return { update: null, mismatch: null }
  const t = computerMessages[language]
  return isOlder(there, here)
    ? { update: 'there', mismatch: t.updateThere(id, there, here) }
    : { update: 'here', mismatch: t.updateHere(id, there, here) }
}
