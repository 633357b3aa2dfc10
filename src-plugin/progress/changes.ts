import { setMaxListeners } from 'node:events'
import { rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { Subscribe } from '#shared/signal'
import { atMost, attempt, caughtInFileWork, ifPossible } from '../contain'
import { STEP_WAIT_MS } from '../context/probe'
import { openPrograms } from '../context/probe/programs'
import type { Programs } from '../context/probe/programs'
import { forgetTrees } from '../context/probe/tree-watch'
import type { Sessions, TrackedSession } from '../observe/sessions'
import type { FinishedCall, Link } from '../services'
import { SessionChanges } from './session-changes'
import { WRITING_TOOLS } from './tool-writes'

const MAX_WORKSPACES = 256
const ONLY_READS = new Set(['read', 'grep', 'glob', 'todo_write', 'web_search', 'web_fetch', 'status_check'])
const WHERE = 'looking for changed files'

interface Needs {
  home: string
  link: Pick<Link, 'report'>
  sessions: Sessions
  calls: { onCall: Subscribe<FinishedCall>; unfinished(session: TrackedSession): unknown[] }
}

/** Tells the app which files each session has changed. A subagent's changes are those of the session that started it. */
export function trackChanges({ home, link, sessions, calls }: Needs) {
  const followed = new Map<TrackedSession, SessionChanges>()
  const starting = new WeakMap<TrackedSession, { done: Promise<unknown>; until: number }>()
  const workspaces = new Set<string>()
  let stopping: AbortController | undefined
  let opened: Promise<Programs> | undefined

  const rootOf = (session: TrackedSession) => (session.facts.subagent ? sessions.lineOf(session).at(-1)! : session)
  const isAtWork = (root: TrackedSession) =>
    sessions.familyOf(root).some((member) => calls.unfinished(member).length > 0)

  function programs(): Promise<Programs> {
    stopping ??= new AbortController()
    setMaxListeners(0, stopping.signal)
    return (opened ??= openPrograms([...workspaces], process.env, stopping.signal))
  }

  /** No program is run from where an agent can write. */
  function distrust(folder: string) {
    if (!workspaces.delete(folder)) opened = undefined
    workspaces.add(folder)
    for (const oldest of workspaces) if (workspaces.size > MAX_WORKSPACES) workspaces.delete(oldest)
  }

  function follow(root: TrackedSession): SessionChanges {
    const changes: SessionChanges = new SessionChanges({
      home,
      programs,
      report: (report) => link.report({ type: 'changes', at: Date.now(), session: root.id, ...report }),
      othersWrote: (path, since) =>
        [...followed.values()].some((other) => other !== changes && other.wroteSince(path, since)),
    })
    followed.set(root, changes)
    return changes
  }

  function startTurn(session: TrackedSession) {
    const root = rootOf(session)
    for (const folder of [session.host.header.cwd, session.facts.cwd]) if (folder) distrust(folder)
    if (sessions.familyOf(root).some((member) => member.turn && member !== session)) return
    const done = (followed.get(root) ?? follow(root)).begin(sessions.cwdOf(root.host), () => isAtWork(root))
    starting.set(session, { done, until: performance.now() + STEP_WAIT_MS })
  }

  function noteCall({ call: { tool, args, folder }, event, value }: FinishedCall) {
    const session = !ONLY_READS.has(tool) && event.session !== undefined && sessions.live.get(event.session)
    if (!session) return
    const wrote = event.outcome === 'ok' && WRITING_TOOLS.has(tool)
    followed.get(rootOf(session))?.noteCall(wrote ? { at: event.at, tool, args, value, folder } : undefined)
  }

  sessions.onTurnStart((id) => sessions.live.has(id) && startTurn(sessions.live.get(id)!))
  sessions.onTurnEnd(({ session }) => void followed.get(rootOf(session))?.look())
  calls.onCall(noteCall)

  return {
    /** A turn's first step waits briefly for the look at how the files were, within the time that the probe has too. */
    beforeStep(session: TrackedSession): Promise<void> | undefined {
      void followed.get(rootOf(session))?.lookSoon()
      const start = starting.get(session)
      starting.delete(session)
      return start && atMost(Math.max(0, start.until - performance.now()), WHERE, start.done)
    },
    endSession(session: TrackedSession) {
      const changes = followed.get(session)
      changes
        ?.look()
        .then(() => rm(changes.folder, { recursive: true, force: true }))
        .catch(caughtInFileWork(WHERE))
        .finally(() => followed.delete(session))
    },
    /** Gives the last looks this long, reports what is known by then, and ends Git so that it holds up no exit. */
    async settle(ms: number) {
      // A call that is cut off may have written something.
      for (const [root, changes] of followed) if (isAtWork(root)) changes.noteCall()
      await atMost(ms, WHERE, ...Array.from(followed.values(), (changes) => changes.look()))
      for (const changes of followed.values()) attempt(WHERE, () => changes.reportUnanswered())
      stopping?.abort()
      forgetTrees()
    },
    /** After a reload. */
    resume() {
      if (stopping?.signal.aborted) stopping = opened = undefined
    },
    /** As the process exits. */
    removeCopies() {
      for (const { folder } of followed.values()) ifPossible(() => rmSync(folder, { recursive: true, force: true }))
    },
  }
}
