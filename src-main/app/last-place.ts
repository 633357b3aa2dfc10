import { readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { MAX_PLACE_CHARS } from '#shared/wire/dashboard'
import type { CoreContext } from '../kernel/context'

export interface LastPlace {
  /** The fragment of the page last used, or '' at first. */
  get(): string
  set(place: string): Promise<void>
}

function read(file: string): string {
  try {
    return readFileSync(file, 'utf8').slice(0, MAX_PLACE_CHARS)
  } catch {
    return ''
  }
}

/** The hub keeps it, since a window stores nothing and a browser may come back on another port. */
export function openLastPlace({ paths, log }: CoreContext): LastPlace {
  const file = join(paths.home, 'last-page')
  let place: string | undefined
  let saved = Promise.resolve()
  const get = () => (place ??= read(file))
  return {
    get,
    set(next) {
      if (next === get()) return saved
      place = next
      return (saved = saved
        .then(() => writeFile(file, get(), { mode: 0o600 }))
        .catch((error: unknown) => log.write('app', `The last page was not saved: ${String(error)}`)))
    },
  }
}
