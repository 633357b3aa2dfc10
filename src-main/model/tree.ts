import type { SessionView } from '#shared/api/activity'

const MAX_DEPTH = 32

/** A session's place in the tree. Views and records both have it. */
type Member = Pick<SessionView, 'id' | 'parent' | 'subagent'>
type Find<Session> = (id: string) => Session | undefined

/** The session whose figures include this one's. A fork has a parent too, but stands alone. */
export const ownerOf = ({ subagent, parent }: Member): string | null => (subagent ? parent : null)

/** The session, then each one that it is a subagent of, as far as `find` knows them. A loop ends where it closes. */
export function lineage<Session extends Member>(session: Session, find: Find<Session>): Session[] {
  const line = [session]
  while (line.length < MAX_DEPTH) {
    const id = ownerOf(line.at(-1)!)
    const owner = id === null || line.some((seen) => seen.id === id) ? undefined : find(id)
    if (!owner) break
    line.push(owner)
  }
  return line
}

/** The session that a person started, of which this one may be a subagent. */
export const rootOf = <Session extends Member>(session: Session, find: Find<Session>): Session =>
  lineage(session, find).at(-1)!
