type Named = { id: string; title: string | null; subagent: boolean }

const plain = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()

/**
 * The sessions that a person may mean by any part of an id or a title.
 * A whole id, and then a whole title, settles it. A subagent is meant only where no other session fits.
 */
export function sessionsMatching<Session extends Named>(sessions: Session[], part: string): Session[] {
  const wanted = plain(part)
  const tests = [
    ({ id }: Named) => plain(id) === wanted,
    ({ title }: Named) => plain(title ?? '') === wanted,
    ({ id, title }: Named) => plain(id).includes(wanted) || plain(title ?? '').includes(wanted),
  ]
  const found = (wanted && tests.map((test) => sessions.filter(test)).find(({ length }) => length > 0)) || []
  return found.every(({ subagent }) => subagent) ? found : found.filter(({ subagent }) => !subagent)
}
