import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

const FOLDERS = ['src-main', 'src-plugin', 'src-renderer', 'src-shared', 'scripts', 'bench']
/** What would outlast its file in a shared process: a replaced module, or a formatter that keeps its time zone. */
const CHANGES_MODULES = /vi\.(mock|resetModules)\(|\bTZ\b/

const testFiles = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
)

/** Loading the modules costs more than most tests do, so the files that can share a process do. */
export function unitTests(isWanted: (file: string) => boolean, maxWorkers: number, setupFiles: string[] = []) {
  const wanted = testFiles.filter(isWanted)
  const alone = wanted.filter((file) => CHANGES_MODULES.test(readFileSync(file, 'utf8')))
  const common = { testTimeout: 60_000, maxWorkers, setupFiles: ['scripts/test-tools/restore.ts', ...setupFiles] }
  const projects = [
    { name: 'shared', isolate: false, include: wanted.filter((file) => !alone.includes(file)) },
    { name: 'alone', isolate: true, include: alone },
  ]
  return defineConfig({ test: { maxWorkers, projects: projects.map((own) => ({ test: { ...common, ...own } })) } })
}

// Many tests wait for a timer or a process, so a core carries two.
export default unitTests(() => true, 2 * availableParallelism())
