import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runProcess } from '#shared/node/subprocess'
import type { Scratch } from '../../e2e/support/scratch'

async function git(scratch: Scratch, cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0']
  const { exitCode, stderr } = await runProcess(['git', ...identity, ...args], { cwd, env: scratch.env })
  if (exitCode !== 0) throw new Error(`git ${args[0]} failed: ${stderr}`)
}

/** Makes `top` a Node project with this many files, all committed. */
export async function createRepository(scratch: Scratch, top: string, files: number): Promise<string> {
  for (let index = 1; index < files; index++) {
    const folder = join(top, 'src', `part-${index % 200}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file-${index}.ts`), `export const value = ${index}\n`)
  }
  writeFileSync(join(top, 'package.json'), '{}')
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'first'],
  ])
    await git(scratch, top, ...args)
  return top
}
