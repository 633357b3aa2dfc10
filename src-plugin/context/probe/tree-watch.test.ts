import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openFolder } from '../testing/folder'
import { openPrograms } from './programs'
import { findRepository } from './repository'
import { markTree } from './tree-watch'

const FILES = `mkdir -p src/deep empty logs build/old kept && echo 1 > src/deep/a && echo 1 > logs/x.log && echo 1 > build/old/o
  printf '%s\\n' build/ kept/ '*.log' > .gitignore && echo 1 > kept/k && git init -q . && git add -f kept/k`

async function watched(setUp = 'true', inside = '') {
  const folder = await openFolder()
  folder.sh(FILES)
  folder.commitAll()
  folder.sh(setUp)
  const programs = openPrograms([folder.workspace], folder.env, new AbortController().signal)
  const needs = { programs: () => programs, shadows: join(folder.belfryHome, 'git') }
  const repository = (await findRepository(join(folder.workspace, inside)))!
  const tryMark = () => markTree(repository, needs)
  async function mark() {
    await expect.poll(async () => tryMark()?.holds(), { interval: 5, timeout: 15_000 }).toBe(true)
    return tryMark()!
  }
  /** Whether the command, run after a new mark, is noticed. */
  async function notices(command: string) {
    const { holds } = await mark()
    folder.sh(command)
    return !(await holds())
  }
  return { ...folder, tryMark, mark, notices }
}

describe.runIf(process.platform === 'linux')('a watched work tree', () => {
  test('is unchanged by reading, and by writing where Git does not look', async () => {
    const { notices } = await watched()
    expect(await notices('cat src/deep/a; grep -r 1 src; git log; echo 2 > build/old/o; mkdir build/new')).toBe(false)
  })

  test('notices each change at once, also in folders that have only now come to count', async () => {
    const { notices } = await watched()
    for (const command of [
      'echo 2 >> src/deep/a',
      'chmod +x src/deep/a',
      'touch empty/new',
      'touch logs/not-ignored',
      'echo 2 > kept/k',
      'mkdir -p fresh/er',
      'touch fresh/er/file',
      'mv src moved && mkdir -p src/deep',
      'touch src/deep/b',
      'git add -f build/old/o',
      'echo 3 > build/old/o',
      'mkdir build/more && : > .gitignore',
      'touch build/more/file',
      'git commit -qam second',
      'git update-ref refs/heads/main HEAD~',
      'echo empty >> .git/info/exclude',
      'top=$PWD; cd .. && mv "$top" old && cp -a old "$top"',
      'touch src/deep/c',
    ])
      expect(await notices(command), command).toBe(true)
  })

  test('notices a branch that is moved from another work tree', async () => {
    const { notices } = await watched('git commit -q --allow-empty -m second && git worktree add -q side', 'side')
    expect(await notices('git update-ref refs/heads/side HEAD~')).toBe(true)
  })

  test('does not answer for a file that is a link, or in an ignored folder', async () => {
    const { mark, workspace } = await watched('ln -s /etc/hostname AGENTS.md')
    const { vouchesFor } = await mark()
    const names = ['package.json', 'src/deep/a', 'AGENTS.md', 'build/old/o', '../outside']
    expect(names.filter((name) => vouchesFor(join(workspace, name)))).toEqual(['package.json', 'src/deep/a'])
  })

  test('spares the probe its Git, which still has each change before the next step', async () => {
    const { mark, open, sh, settings } = await watched()
    const { probe, lines, read } = open()
    settings.current.probeSeconds = 600
    const afterCall = (command: string) => (sh(command), probe.markStale(), probe.prepare())
    await read()
    await mark()
    await read()
    const { status, head, project } = probe.environment()
    await afterCall('cat src/deep/a')
    expect(probe.environment().status).toBe(status)

    await afterCall('echo 2 >> src/deep/a')
    await expect.poll(lines, { timeout: 15_000 }).toContain('Work tree: 1 modified')
    expect(probe.environment().head).toBe(head)
    expect(probe.environment().project).toBe(project)
    await afterCall('git symbolic-ref HEAD refs/heads/fix')
    expect(lines().join()).toContain('Git: branch fix')
    await afterCall('touch AGENTS.md')
    expect(lines()).toContain('Watched files: AGENTS.md')
    // No call that may write has run.
    sh('mv AGENTS.md src')
    await expect.poll(async () => (await probe.prepare(), lines())).not.toContain('Watched files: AGENTS.md')

    settings.current.watchFiles = ['build/old/new']
    await afterCall('true')
    expect(lines()).toContain('Watched files: build/old/new missing')
    await afterCall('touch build/old/new')
    expect(lines()).toContain('Watched files: build/old/new')
  })
})
