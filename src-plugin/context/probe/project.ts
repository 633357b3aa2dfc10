import { opendir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { valueAt } from '#shared/input/json-path'
import { expandHome } from '#shared/node/paths'
import { ifPossible } from '../../contain'
import { readSmallFile, statOf } from './files'
import type { ToolName } from './tool-versions'

interface ProjectKind {
  /** Any of them makes it a project of this kind. */
  markers: string[]
  others: string[]
  tools: ToolName[]
}

const KINDS = {
  Node: {
    markers: ['package.json'],
    others: ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'tsconfig.json', '.nvmrc'],
    tools: ['node'],
  },
  Python: {
    markers: ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile', 'environment.yml'],
    others: ['uv.lock', 'poetry.lock', '.python-version'],
    tools: ['python'],
  },
  Rust: { markers: ['Cargo.toml'], others: ['Cargo.lock', 'rust-toolchain.toml'], tools: ['rustc', 'cargo'] },
  Go: { markers: ['go.mod', 'go.work'], others: ['go.sum'], tools: ['go'] },
  CMake: { markers: ['CMakeLists.txt'], others: ['CMakePresets.json'], tools: ['cmake', 'c++'] },
  ROS: {
    markers: ['package.xml', 'colcon.meta', '.catkin_workspace'],
    others: ['install/setup.bash', 'devel/setup.bash'],
    tools: ['ros', 'python', 'cmake', 'c++'],
  },
} satisfies Record<string, ProjectKind>

type KindName = keyof typeof KINDS

const KIND_NAMES = Object.keys(KINDS) as KindName[]
const MARKERS = KIND_NAMES.flatMap((kind) => KINDS[kind].markers)
const ALWAYS_WATCHED = ['AGENTS.md']
const LOCK_FILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' } as const
const MAX_ROS_PACKAGES = 16

interface WatchedFile {
  name: string
  /** Absent when the file is. */
  stats?: { size: number; mtimeMs: number }
}

export interface Project {
  exists: boolean
  files: WatchedFile[]
  /** The user named the files, so a missing one is worth saying. */
  chosen: boolean
  tools: ToolName[]
  /** The `packageManager` of package.json. */
  packageManager?: string
}

/** A ROS workspace has nothing at its top but `src`, with a package in each folder. */
async function holdsRosPackages(folder: string): Promise<boolean> {
  let seen = 0
  for await (const { name } of await opendir(join(folder, 'src')).catch(() => [])) {
    if (await statOf(join(folder, 'src', name, 'package.xml'))) return true
    if (++seen >= MAX_ROS_PACKAGES) break
  }
  return false
}

async function readPackageManager(folder: string): Promise<string | undefined> {
  const text = await readSmallFile(join(folder, 'package.json'))
  const field = ifPossible(() => valueAt(JSON.parse(text ?? ''), ['packageManager']))
  return typeof field === 'string' ? /^[a-z]{1,10}@\d[\w.-]{0,30}/.exec(field)?.[0] : undefined
}

/** Watched files are only ever `stat`ed, so their kind and size cannot matter. */
export async function readProject(folder: string, watchFiles: readonly string[] | undefined): Promise<Project> {
  const known = new Map<string, WatchedFile['stats']>()
  const look = (names: readonly string[]) =>
    Promise.all(
      names.map(async (name) => {
        if (!known.has(name)) known.set(name, await statOf(resolve(folder, expandHome(name))))
      }),
    )

  await look(['.', ...MARKERS])
  const kinds = KIND_NAMES.filter((kind) => KINDS[kind].markers.some((marker) => known.get(marker)))
  if (kinds.length === 0 && (await holdsRosPackages(folder))) kinds.push('ROS')
  const usual = [...MARKERS, ...kinds.flatMap((kind) => KINDS[kind].others), ...ALWAYS_WATCHED]
  const watched = [...new Set(watchFiles?.map((name) => name.trim()).filter(Boolean) ?? usual)]
  const isNode = kinds.includes('Node')
  const [packageManager] = await Promise.all([
    isNode ? readPackageManager(folder) : undefined,
    look([...usual, ...watched]),
  ])

  const tools: ToolName[] = kinds.flatMap((kind) => KINDS[kind].tools)
  const locked = (['pnpm', 'yarn', 'bun'] as const).find((manager) => known.get(LOCK_FILES[manager]))
  if (isNode && !packageManager) tools.splice(1, 0, locked ?? 'npm')
  return {
    exists: known.get('.') !== undefined,
    files: watched.map((name) => ({ name, stats: known.get(name) })),
    chosen: watchFiles !== undefined,
    tools: [...new Set(tools)],
    packageManager,
  }
}
