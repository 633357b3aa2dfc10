import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import type { PluginSettings } from '#shared/config/plugin'
import { createStatusReader } from './git-status'
import type { GitStatus, GitUnreadable } from './git-status'
import { createLane } from './lane'
import type { Observed } from './lane'
import { openPrograms } from './programs'
import type { Programs } from './programs'
import { readProject } from './project'
import type { Project } from './project'
import { findRepository, operationIn } from './repository'
import type { Operation, Repository } from './repository'
import { createVersionReader, SHELL } from './tool-versions'
import type { ToolName, ToolVersion } from './tool-versions'
import { markTree } from './tree-watch'
import type { TreeMark } from './tree-watch'

/** How long a step waits for a probe. With the timer's lateness it stays within 150 ms. */
export const STEP_WAIT_MS = 135
/** After this, versions are asked and Git's config is read again: a version manager's choice changes no file on `PATH`. */
const PROGRAMS_LIFETIME_MS = 30 * 60_000
/** A slow `git status` starts at most once in this many times its duration, so it never keeps a core busy. */
const SLOW_STATUS_SPACING = 5
const MAX_REMEMBERED_WORKSPACES = 256

/** Each part is absent until its first reading, and has its own time. */
export interface Environment {
  folder: string
  project?: Observed<Project>
  head?: Observed<{ repository?: Repository; operation?: Operation }>
  status?: Observed<GitStatus | GitUnreadable | undefined>
  tools?: Observed<ToolVersion[]>
}

export interface FolderProbe {
  environment(): Environment
  markStale(): void
  /** Starts a probe if one is due, and gives what is worth a short wait. Undefined when the cache is warm. */
  prepare(): Promise<unknown> | undefined
  /** Reads what is due, or with `force` the folder, or with `all` the tools too. Resolves when it is all in. */
  read(force?: 'folder' | 'all'): Promise<unknown>
  /** Ends one session's use of it. */
  release(): void
}

export interface ProbeOptions {
  /** Belfry's folder, where no sandboxed agent can write. */
  home: string
  settings: { readonly current: Pick<PluginSettings, 'probeSeconds' | 'watchFiles'> }
  env: NodeJS.ProcessEnv
  now: () => number
}

/** Probes folders. Sessions in the same folder share one probe, and all folders share the tools' versions. */
export function createProbes({ home, settings, env, now }: ProbeOptions) {
  const probes = new Map<string, { probe: FolderProbe; users: number }>()
  /** What an agent wrote outlasts its session, so these stay distrusted. */
  const workspaces = new Set<string>()
  const stopping = new AbortController()
  setMaxListeners(0, stopping.signal)
  const shadows = join(home, 'git')
  const readVersion = createVersionReader(env)
  let opened: { programs: Promise<Programs>; at: number } | undefined

  const isOlder = (at: number, ms: number) => Math.abs(now() - at) >= ms

  function programs(): Promise<Programs> {
    if (!opened || isOlder(opened.at, PROGRAMS_LIFETIME_MS))
      opened = { programs: openPrograms([...workspaces, ...probes.keys()], env, stopping.signal), at: now() }
    return opened.programs
  }

  function distrust(folder: string) {
    if (!workspaces.delete(folder)) opened = undefined
    workspaces.add(folder)
    for (const oldest of workspaces) if (workspaces.size > MAX_REMEMBERED_WORKSPACES) workspaces.delete(oldest)
  }

  function createProbe(folder: string): FolderProbe {
    const readStatus = createStatusReader(shadows)
    const versions = new Map<ToolName, ToolVersion>()
    let stale = true
    let probedAt = 0
    let isStatusOwed = false
    let statusAskedAt = 0
    let asked = { tools: [] as ToolName[], at: 0 }
    let inFlight: Promise<unknown> = Promise.resolve()
    let worthWaiting = inFlight
    let mark: TreeMark | undefined

    const repository = createLane(() => findRepository(folder), now)
    const head = createLane(async () => {
      const found = repository.latest?.value
      return { repository: found, operation: found && (await operationIn(found)) }
    }, now)
    const project = createLane(() => readProject(folder, settings.current.watchFiles), now)
    const status = createLane(async () => {
      const found = repository.latest?.value
      return found && readStatus(found, await programs())
    }, now)
    const tools = createLane(async () => {
      const available = await programs()
      await Promise.all(asked.tools.map(async (tool) => versions.set(tool, await readVersion(tool, available))))
    }, now)

    function refreshTools(force: boolean) {
      const inRepository = repository.latest?.value ? (['git'] as const) : []
      const wanted: ToolName[] = [...(project.latest?.value.tools ?? []), ...inRepository, SHELL]
      const isSame = wanted.join() === asked.tools.join()
      if (isSame && !force && !isOlder(asked.at, settings.current.probeSeconds * 1000)) return undefined
      asked = { tools: wanted, at: now() }
      return tools.refresh()
    }

    const isStatusSlow = () => status.tookMs > 2 * STEP_WAIT_MS
    const isStatusResting = () => isStatusSlow() && !isOlder(statusAskedAt, SLOW_STATUS_SPACING * status.tookMs)

    function noteStatusAsked() {
      const known = repository.latest?.value
      statusAskedAt = now()
      mark = known && markTree(known, { programs, shadows })
    }

    function start(withStatus: boolean, withTools: boolean): Promise<unknown> {
      stale = false
      probedAt = now()
      isStatusOwed = !withStatus
      if (withStatus) noteStatusAsked()
      else mark = undefined
      const located = repository.refresh()
      const counted = withStatus && located.then(status.refresh)
      // Git starts first, and the files are read while it runs.
      const quick = located.then(() => Promise.all([head.refresh(), project.refresh()]))
      const versioned = quick.then(() => refreshTools(withTools))
      inFlight = Promise.all([counted, versioned])
      // A step gains nothing by waiting for a status that is always too slow, or for the tools a second time.
      return (worthWaiting = Promise.all([quick, !isStatusSlow() && counted, !tools.latest && versioned]))
    }

    const isExpired = () => isOlder(probedAt, settings.current.probeSeconds * 1000)
    // A person or a job may have written while the agent only read.
    const isDue = () => stale || mark?.isBroken() || isExpired()

    /** Most calls that may write do not, and most that do leave the branch and the project as they were. */
    async function readWhatChanged({ holds, vouchesFor }: TreeMark, { gitDir }: Repository): Promise<unknown> {
      const isSame = await holds()
      // A folder that is ignored, or reached through a link, is not among those watched.
      const isSamePlace = vouchesFor(join(folder, '.git')) && vouchesFor(join(gitDir, 'HEAD'))
      const isCounted = 'counts' in (status.latest?.value ?? {})
      if (!isSamePlace || !isCounted || (!isSame && isStatusSlow())) return start(!isStatusResting(), false)
      stale = false
      const files = settings.current.watchFiles ? undefined : project.latest?.value.files
      const isSameProject = files?.every(({ name }) => vouchesFor(join(folder, name)))
      if (isSame && isSameProject) return worthWaiting
      if (!isSame) noteStatusAsked()
      const reading = Promise.all([!isSame && status.refresh(), !isSameProject && project.refresh()])
      inFlight = Promise.all([inFlight, reading])
      return (worthWaiting = Promise.all([worthWaiting, reading]))
    }

    return {
      environment() {
        const known = asked.tools.flatMap((tool) => versions.get(tool) ?? [])
        return {
          folder,
          project: project.latest,
          head: head.latest,
          status: status.latest,
          tools: known.length > 0 ? { value: known, at: tools.latest?.at ?? asked.at } : undefined,
        }
      },
      markStale: () => void (stale = true),
      prepare() {
        const known = repository.latest?.value
        if (mark && known && isDue() && !isExpired()) return readWhatChanged(mark, known)
        const isResting = isStatusResting()
        return isDue() || (isStatusOwed && !isResting) ? start(!isResting, false) : undefined
      },
      read(force) {
        if (force === 'all') opened = undefined
        if (force || isDue() || isStatusOwed) void start(true, force === 'all')
        return inFlight
      },
      release() {
        const entry = probes.get(folder)
        if (entry && --entry.users === 0) probes.delete(folder)
      },
    }
  }

  return {
    distrust,
    acquire(folder: string): FolderProbe {
      distrust(folder)
      const entry = probes.get(folder) ?? { probe: createProbe(folder), users: 0 }
      probes.set(folder, entry)
      entry.users++
      entry.probe.markStale()
      return entry.probe
    },
    /** Ends every child process, so that none delays DSH's exit. */
    stop: () => stopping.abort(),
  }
}

export type Probes = ReturnType<typeof createProbes>
