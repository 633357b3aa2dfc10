import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { cacheDir } from '../../scripts/test-tools/cache'

/** One throw-away user: folders, an environment, and the clean-ups of everything that was started for it. */
export interface Scratch {
  dir: string
  home: string
  dshHome: string
  belfryHome: string
  /** DSH's working directory, the only folder here that its sandbox lets the agent write to. */
  workspace: string
  /** The whole environment of every process that starts from now on. */
  env: Record<string, string>
  /** What each process has printed, shown when a test fails. */
  logs: { name: string; read: () => string }[]
  /** Writes text, bytes or JSON to a path that is absolute or below `dir`, and returns the full path. */
  write(path: string, content: unknown): Promise<string>
  /** Clean-ups run last in, first out. */
  defer(cleanUp: () => unknown): void
  close(): Promise<void>
}

const INHERITED = /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|PSModulePath|TEMP|TMP|TMPDIR)$/i

/** Outside the temp folder, which DSH's sandbox leaves open to the agent. */
function scratchParent(): string {
  const inTemp = [tmpdir(), '/tmp'].some((temp) => cacheDir.startsWith(temp + sep))
  return inTemp ? '/var/tmp/belfry-tests' : join(cacheDir, 'scratch')
}

export async function createScratch(parent = scratchParent()): Promise<Scratch> {
  await mkdir(parent, { recursive: true })
  const dir = await realpath(await mkdtemp(parent + sep))
  const home = join(dir, 'home')
  const dshHome = join(home, '.dsh')
  const belfryHome = join(dshHome, 'belfry')
  const workspace = join(dir, 'workspace')
  await Promise.all([mkdir(dshHome, { recursive: true }), mkdir(workspace)])
  const cleanUps: (() => unknown)[] = [() => rm(dir, { recursive: true, force: true, maxRetries: 5 })]
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name)) as [string, string][]

  return {
    dir,
    home,
    dshHome,
    belfryHome,
    workspace,
    env: {
      ...Object.fromEntries(inherited),
      PATH: process.env.PATH ?? '',
      LANG: 'C.UTF-8',
      HOME: home,
      USERPROFILE: home,
      APPDATA: home,
      LOCALAPPDATA: home,
      DSH_HOME: dshHome,
      BELFRY_HOME: belfryHome,
    },
    logs: [],
    async write(path, content) {
      const file = resolve(dir, path)
      await mkdir(dirname(file), { recursive: true, mode: 0o700 })
      const isRaw = typeof content === 'string' || content instanceof Uint8Array
      await writeFile(file, isRaw ? content : JSON.stringify(content, null, 2))
      return file
    },
    defer: (cleanUp) => void cleanUps.push(cleanUp),
    async close() {
      const errors: unknown[] = []
      for (const cleanUp of cleanUps.splice(0).reverse()) {
        try {
          await cleanUp()
        } catch (error) {
          errors.push(error)
        }
      }
      if (errors.length > 0) throw errors[0]
    },
  }
}

/** Runs `work` in a new scratch, and cleans up after it. */
export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const scratch = await createScratch()
  try {
    return await work(scratch)
  } finally {
    await scratch.close()
  }
}
