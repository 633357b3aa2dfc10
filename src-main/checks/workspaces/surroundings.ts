import { copyFile, cp, link, lstat, mkdir, readdir, stat, symlink } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { MAX_HASHED_MIB } from './named-files'

const MAX_LINKS_PER_FOLDER = 1000

export interface Layout {
  workspace: string
  copy: string
  /** Paths that are copies, or must be absent. The folders that lead to them are real ones. */
  own: string[]
  mayLink(path: string): boolean
}

async function linkTo(original: string, path: string): Promise<void> {
  if (process.platform !== 'win32') return symlink(original, path)
  const stats = await stat(original)
  if (stats.isDirectory()) return symlink(original, path, 'junction')
  // A link to a file takes a privilege on Windows, and a hard one the same disk.
  await symlink(original, path, 'file')
    .catch(() => link(original, path))
    .catch(() => (stats.size > MAX_HASHED_MIB * 2 ** 20 ? undefined : copyFile(original, path)))
}

const versionOf = (path: string) => lstat(path).then(({ ino, mtimeMs }) => `${ino}:${mtimeMs}`, String)

/**
 * Scripts look for data beside themselves, so the rest of each copied folder is linked into the copy. Resolves with a
 * function that carries back to the workspace what the run made there.
 */
export async function surround({ workspace, copy, own, mayLink }: Layout): Promise<() => Promise<void>> {
  const folders: string[] = []
  const linked = new Map<string, string>()

  async function fill(folder: string) {
    folders.push(folder)
    await mkdir(join(copy, folder), { recursive: true })
    const entries = await readdir(join(workspace, folder), { withFileTypes: true }).catch(() => [])
    const links: string[] = []
    for (const entry of entries) {
      const path = join(folder, entry.name)
      if (!entry.isFile() && own.some((other) => other.startsWith(path + sep))) await fill(path)
      else if (!own.includes(path) && mayLink(path)) links.push(path)
    }
    const add = async (path: string) => {
      await linkTo(join(workspace, path), join(copy, path))
      linked.set(path, await versionOf(join(copy, path)))
    }
    await Promise.allSettled(links.slice(0, MAX_LINKS_PER_FOLDER).map(add))
  }

  await fill('')
  return async () => {
    for (const folder of folders) {
      for (const entry of await readdir(join(copy, folder), { withFileTypes: true }).catch(() => [])) {
        const path = join(folder, entry.name)
        const isOwn = own.some((other) => (other + sep).startsWith(path + sep)) || entry.name === '__pycache__'
        if (isOwn || entry.isSymbolicLink() || linked.get(path) === (await versionOf(join(copy, path)))) continue
        const [made, original] = [join(copy, path), join(workspace, path)]
        // A hard link has written through already, and a file that the run could not see is not its to replace.
        if ((await versionOf(made)) !== (await versionOf(original)))
          await cp(made, original, { recursive: true, force: linked.has(path) })
      }
    }
  }
}
