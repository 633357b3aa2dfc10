import type { CheckStatus } from '#shared/checks/status'
import { formatProblem } from '#shared/input/problem'
import type { Problem } from '#shared/input/problem'
import type { Subscribe } from '#shared/signal'
import type { HubFrame, WatchedFolder } from '#shared/wire/link'

/** What the plugins may know and ask of the checks. */
export interface CheckSource {
  statuses(): CheckStatus[]
  status(key: string): CheckStatus | undefined
  problems(): (Problem & { workspace?: string })[]
  onResult: Subscribe<CheckStatus>
  onChange: Subscribe<CheckStatus>
  onRemoved: Subscribe<string>
  onProblems: Subscribe
  /** Notes that a session works in this folder, and returns the workspace that its checks belong to. */
  openWorkspace(folder: string, checksFile: string): string
  run(keys: string[]): Promise<void>
}

/** Keeps one plugin's statuses current: the user's own checks and those of its folders, and no others. */
export function startStatusFeed(checks: CheckSource, send: (frame: HubFrame, onSent: () => void) => void) {
  let folders: Map<string, string> | undefined
  /** Each watched entry's folder and workspace, kept because finding the workspace reads the disk. */
  let places = new Map<string, [folder: string, workspace: string]>()
  let workspaces = new Set<string>()
  const sent = new Set<string>()
  const dirty = new Set<string>()
  let problemsChanged = false
  let foldersChanged = false
  /** One frame at a time: news for a frozen DSH waits here as keys, not as a growing buffer. */
  let sending = false
  let scheduled = false

  const inScope = ({ workspace }: { workspace?: string }) => workspace === undefined || workspaces.has(workspace)

  // The session's own event says the same, but only after the first step has stopped waiting.
  const admit = ({ folder, checksFile }: WatchedFolder): [string, string] => [
    folder,
    checks.openWorkspace(folder, checksFile),
  ]

  function push() {
    scheduled = false
    if (sending || !folders) return
    const changed: CheckStatus[] = []
    const removed: string[] = []
    for (const key of dirty) {
      const status = checks.status(key)
      if (status && inScope(status)) {
        sent.add(key)
        changed.push(status)
      } else if (sent.delete(key)) removed.push(key)
    }
    dirty.clear()
    if (changed.length + removed.length === 0 && !problemsChanged) return
    const problems = problemsChanged
      ? checks
          .problems()
          .filter(inScope)
          .map((problem) => ({ workspace: problem.workspace, text: formatProblem(problem) }))
      : undefined
    const frame: HubFrame = {
      type: 'statuses',
      changed,
      removed,
      problems,
      folders: foldersChanged ? [...folders] : undefined,
    }
    problemsChanged = foldersChanged = false
    sending = true
    send(frame, () => {
      sending = false
      push()
    })
  }

  function pushSoon() {
    if (!scheduled) setImmediate(push)
    scheduled = true
  }

  function noteCheck(check: { key: string; workspace?: string }) {
    if (!inScope(check)) return
    dirty.add(check.key)
    pushSoon()
  }

  const subscriptions = [
    checks.onResult(noteCheck),
    checks.onChange(noteCheck),
    checks.onRemoved((key) => sent.has(key) && noteCheck({ key })),
    checks.onProblems(() => {
      problemsChanged = true
      pushSoon()
    }),
  ]

  return {
    watch(watched: WatchedFolder[]) {
      const earlier = places
      places = new Map(
        watched.map((entry) => [JSON.stringify(entry), earlier.get(JSON.stringify(entry)) ?? admit(entry)]),
      )
      folders = new Map(places.values())
      workspaces = new Set(folders.values())
      for (const status of checks.statuses()) if (inScope(status) !== sent.has(status.key)) dirty.add(status.key)
      problemsChanged = foldersChanged = true
      push()
    },
    /** Resolves after the new statuses have been sent. */
    async run(folder: string, id: string | undefined) {
      const own = folders?.get(folder)
      const wanted = checks
        .statuses()
        .filter((status) => (status.workspace ?? own) === own)
        .filter((status) => (id === undefined ? status.state !== 'disabled' : status.id === id))
      await checks.run(wanted.map(({ key }) => key))
      sending = false
      push()
    },
    close() {
      for (const stop of subscriptions) stop()
      folders = undefined
    },
  }
}
