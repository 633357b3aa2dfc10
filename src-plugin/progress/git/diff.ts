import type { ChangedFile } from '#shared/wire/progress-events'
import type { ScratchGit } from './scratch-git'

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' }
const OPTIONS = ['-r', '-z', '-M', '-l400', '--raw', '--numstat', '--no-ext-diff', '--no-textconv', '--no-commit-id']

const countOf = (text: string | undefined) => (text === '-' ? null : Number(text))

/** Between two trees or, given one commit, what it changed. A merge changes nothing itself. */
export async function diff(git: ScratchGit, from: string, to?: string): Promise<ChangedFile[]> {
  if (from === to) return []
  const output = await git.run(['diff-tree', ...OPTIONS, ...(to ? [from, to] : ['--root', from]), '--'])
  const records = output.split('\0').values()
  const next = () => records.next().value ?? ''
  const files: ChangedFile[] = []
  let counted = 0
  // Each file is listed with its status, and then all again, in the same order, with their lines.
  for (const record of records) {
    if (record.startsWith(':')) {
      const status = STATUSES[record.split(' ')[4]![0]!] ?? 'modified'
      const oldName = status === 'renamed' ? { from: next() } : {}
      files.push({ path: next(), status, ...oldName, added: null, removed: null })
    } else if (record) {
      const [added, removed] = record.split('\t')
      const file = Object.assign(files[counted++]!, { added: countOf(added), removed: countOf(removed) })
      if (file.status === 'renamed') for (let names = 0; names < 2; names++) next()
    }
  }
  return files
}
