import type { Whereabouts } from './api/whereabouts'

/** An id that is unique among all computers: `arm@build`. One of this computer is unchanged, unless it could be misread. */
export const fullId = (id: string, computer: string | null | undefined): string =>
  computer ? `${id}@${computer}` : id.includes('@') ? `${id}@` : id

export function splitId(full: string): { id: string; computer: string | undefined } {
  const at = full.lastIndexOf('@')
  return at < 0
    ? { id: full, computer: undefined }
    : { id: full.slice(0, at), computer: full.slice(at + 1) || undefined }
}

/** A row's words, with the name of its computer when that is another. */
export const labelled = (text: string, { computer }: Whereabouts): string => (computer ? `[${computer}] ${text}` : text)
