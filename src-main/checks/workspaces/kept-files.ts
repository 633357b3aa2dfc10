import { existsSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { ensurePrivateFolder, remove } from '#shared/node/paths'
import { writePrivateFile } from '#shared/node/write-file'
import { readContent, sha256 } from './named-files'
import type { Content } from './named-files'
import { readTrust } from './trust-file'

/** No run lasts longer, so a folder of this age was left by a process that was killed. */
const MAX_RUN_MS = 25 * 3_600_000

const keptIn = (home: string) => join(home, 'trusted', 'files')
export const runsIn = (home: string): string => join(home, 'trusted', 'runs')

/** Keeps what the user trusted, each file under its hash. */
export function keepFiles(home: string, contents: Buffer[]): void {
  for (const bytes of contents) {
    const file = join(keptIn(home), sha256(bytes))
    ensurePrivateFolder(keptIn(home))
    if (!existsSync(file)) writePrivateFile(file, bytes)
  }
}

/** The bytes with this fingerprint, from Belfry's folder or else from `original`. */
export async function readKept(home: string, fingerprint: string, original?: string): Promise<Content | undefined> {
  const kept = /^[\da-f]{64}$/.test(fingerprint) ? join(keptIn(home), fingerprint) : undefined
  for (const path of [kept, original]) {
    const content = path === undefined ? undefined : await readContent(path)
    if (content?.fingerprint === fingerprint) return content
  }
  return undefined
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Removes the files that no trust names, and the copies of runs that were cut short. */
export async function removeUnneeded(home: string): Promise<void> {
  const namesIn = (folder: string) => readdir(folder).catch(() => [])
  const kept = await namesIn(keptIn(home))
  const { workspaces, problem } = readTrust(home, 'en')
  const needed = new Set(workspaces.flatMap(({ checks }) => checks.flatMap(({ files }) => Object.values(files))))
  const unneeded = kept.filter((name) => !problem && !needed.has(name)).map((name) => join(keptIn(home), name))
  for (const name of await namesIn(runsIn(home))) {
    const run = join(runsIn(home), name)
    const startedAt = (await stat(run).catch(() => undefined))?.mtimeMs ?? 0
    if (!isRunning(Number.parseInt(name)) || Date.now() - startedAt > MAX_RUN_MS) unneeded.push(run)
  }
  await Promise.allSettled(unneeded.map(remove))
}
