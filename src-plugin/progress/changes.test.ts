import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { changesOf, withReport } from '#shared/changed-files'
import { openPrograms } from '../context/probe/programs'
import { openFolder } from '../context/testing/folder'
import { SessionChanges } from './session-changes'
import { ToolWrites } from './tool-writes'

/** A session in a real folder, with what the app makes of its reports. */
async function session(setUp: string, { inside = '', others = [] as string[] } = {}) {
  const folder = await openFolder()
  const { workspace, sh } = folder
  sh(setUp)
  const programs = openPrograms([workspace], folder.env, new AbortController().signal)
  let stretches: any
  const changes = new SessionChanges({
    home: folder.belfryHome,
    programs: () => programs,
    report: (report) => (stretches = withReport(stretches, report)),
    othersWrote: (path) => others.some((name) => path === join(workspace, name)),
  })
  const shown = () => {
    const { files, commits, ...rest } = changesOf(stretches)
    const line = ({ status, from, path, added, removed }: any) =>
      `${status} ${from ? `${from} > ` : ''}${path} ${added === null ? '?' : `+${added} -${removed}`}`
    return { ...rest, files: files.map(line), commits: commits.map(({ subject }) => subject) }
  }
  const begin = (isAtWork = false) => changes.begin(join(workspace, inside), () => isAtWork)
  async function turn(command: string, write?: object) {
    await begin()
    sh(command)
    changes.noteCall(write && ({ at: Date.now(), folder: join(workspace, inside), ...write } as any))
    await changes.look()
    return shown()
  }
  return { ...folder, changes, begin, turn, shown }
}

const INIT = 'git init -q . && git symbolic-ref HEAD refs/heads/main'
const REPO = `${INIT} && seq 10 > a && seq 20 40 > b && seq 50 70 > c && echo '*.log' > .gitignore && git add -A && git commit -qm first`
const BRANCHED = `${REPO} && git checkout -qb other && seq 100 >> b && echo x > theirs && git add -A && git commit -qm theirs && git checkout -q main`
const wrote = (path: string, before: string | null, after: string) => ({
  tool: 'write',
  args: { file_path: path },
  value: { operation: before === null ? 'create' : 'update', before, after },
})

describe.skipIf(process.platform === 'win32')('in a repository', () => {
  test('a change shows during the turn, after many calls that changed nothing', async () => {
    const { changes, begin, sh, shown } = await session(REPO)
    await begin()
    for (let call = 0; call < 15; call++) {
      changes.noteCall()
      await changes.look()
    }
    sh('echo x >> a')
    changes.noteCall()
    await changes.lookSoon()
    await expect.poll(() => shown().files, { timeout: 15_000 }).toEqual(['modified a +1 -0'])
  })

  test('only what the agent did counts, committed or not, and the repository is left as it was', async () => {
    const { turn, sh } = await session(
      `${REPO} && seq 3 >> a && echo mine > notes && echo mine > draft && git add draft`,
    )
    const first = await turn(
      `echo x >> a; seq 4 > '说明 文档.md'; printf '\\0\\1' > blob; git mv b moved; rm c; echo x > build.log; git add -A; git commit -qm '整理 token=hunter2hunter2'; mkdir d; echo 1 > d/-new`,
    )
    expect(first).toMatchObject({ source: 'git', partial: false, totals: { files: 6, added: 6, removed: 21 } })
    expect(first.commits).toEqual(['整理 token=***'])
    expect(first.files).toEqual([
      'modified a +1 -0',
      'added blob ?',
      'deleted c +0 -21',
      'added d/-new +1 -0',
      'renamed b > moved +0 -0',
      'added 说明 文档.md +4 -0',
    ])
    const contents = () => sh('find .git -type f | sort | xargs cksum')
    const before = contents()
    await turn('echo 2 >> d/-new')
    expect(contents()).toBe(before)
  })

  test('turns add up to their net change, without what a person did between them', async () => {
    const { turn, sh } = await session(REPO)
    await turn('sed -i s/^1$/one/ a; seq 5 > new; echo x > scrap')
    sh('git commit -qam "by a person"')
    expect(await turn('sed -i s/^one$/uno/ a')).toMatchObject({
      files: ['modified a +1 -1', 'added new +5 -0', 'added scrap +1 -0'],
      commits: [],
    })
    sh('seq 9 >> b; seq 2 >> a')
    const { files } = await turn('echo x >> a; rm scrap; sed -i 1d new')
    expect(files).toEqual(['modified a +2 -1', 'added new +4 -0'])
  })

  test.each([
    ['a checkout', 'git checkout -q other', [], []],
    [
      'work on another branch',
      'git checkout -q other; echo x >> b; git commit -qam mine; echo y >> b',
      ['modified b +2 -0'],
      ['mine'],
    ],
    [
      'a branch that is left again',
      'git checkout -qb fix; echo x >> a; git commit -qam mine; git checkout -q main',
      ['modified a +1 -0'],
      ['mine'],
    ],
    ['a merge', 'echo x >> a; git commit -qam mine; git merge -q --no-edit other', ['modified a +1 -0'], ['mine']],
    ['a rebase', 'echo x >> a; git commit -qam mine; git rebase -q other', ['modified a +1 -0'], ['mine']],
    [
      'an amend',
      'echo x >> a; git commit -qam mine; echo y >> a; git commit -qa --amend -m better',
      ['modified a +2 -0'],
      ['better'],
    ],
    ['a commit that is undone', 'echo x >> a; git commit -qam mine; git reset -q --hard HEAD~', [], []],
  ])('%s', async (_name, command, files, commits) => {
    const { turn } = await session(
      `${BRANCHED} && echo mine >> c && git add c && git mv c d && git commit -qm ahead && echo x > notes`,
    )
    expect(await turn(command)).toMatchObject({ source: 'git', partial: false, files, commits })
  })

  test('with no commit yet, and with no reflog', async () => {
    const { turn } = await session(`${INIT} && git config core.logAllRefUpdates false && seq 3 > old`)
    expect((await turn('seq 2 > new')).files).toEqual(['added new +2 -0'])
    expect(await turn('git add -A; git commit -qm first')).toMatchObject({
      files: ['added new +2 -0'],
      commits: ['first'],
    })
  })

  test('a start that is looked at late still leaves the first call to the agent', async () => {
    const { begin, changes, sh, shown } = await session(`${REPO} && echo mine >> a && sleep 0.02`)
    const looking = begin(true)
    sh('sleep 0.02; echo x >> b; echo x > new')
    changes.noteCall()
    await Promise.all([looking, changes.look()])
    expect(shown().files).toEqual(['modified b +1 -0', 'added new +1 -0'])
  })

  test('large files are not copied, and a long list is cut but counted', async () => {
    const { turn, sh, changes } = await session(`${REPO} && truncate -s 3G old.bag`, { others: ['c'] })
    const { files, totals } = await turn('truncate -s 3G new.bag; echo x >> a; echo x >> c')
    expect([files, totals.files]).toEqual([['modified a +1 -0', 'added new.bag ?'], 2])
    expect(Number.parseInt(sh(`du -sk '${changes.folder}'`))).toBeLessThan(500)
    const many = await turn('mkdir out; for n in $(seq 230); do echo $n > out/$n; done')
    expect([many.files.length, many.files[0], many.totals]).toEqual([
      200,
      files[0],
      { files: 232, added: 231, removed: 0 },
    ])
  })

  test('nothing that the repository names is run', async () => {
    const { turn, sh, trap, sprung } = await session(BRANCHED)
    const settings = [
      'filter.x.clean',
      'filter.x.smudge',
      'diff.x.textconv',
      'diff.x.command',
      'diff.external',
      'core.fsmonitor',
    ]
    for (const key of settings) sh(`git config ${key} '${trap(`.git/${key}`)}'`)
    for (const hook of ['post-index-change', 'reference-transaction']) trap(`.git/hooks/${hook}`, 'true')
    sh(`echo '* filter=x diff=x' > .gitattributes`)
    expect((await turn('echo x >> a; echo x > new')).files).toEqual(['modified a +1 -0', 'added new +1 -0'])
    expect(sprung()).toEqual([])
    sh('git diff </dev/null >/dev/null 2>&1 || true')
    expect(sprung()).not.toEqual([])
  })

  test('where Git cannot tell, the tools’ files stand in', async () => {
    const ignored = await session(`${REPO} && mkdir x.log`, { inside: 'x.log' })
    expect(await ignored.turn('true', wrote('n', null, '1\n'))).toMatchObject({
      source: 'tools',
      files: ['added x.log/n +1 -0'],
    })

    const plain = await session('true')
    await plain.turn('true', wrote('n', null, '1\n'))
    expect(existsSync(plain.belfryHome) ? readdirSync(plain.belfryHome) : []).toEqual([])
    expect(await plain.turn(REPO)).toMatchObject({ source: 'tools', files: ['added n +1 -0'], commits: ['first'] })

    await plain.begin()
    plain.changes.noteCall({ at: Date.now(), folder: plain.workspace, ...wrote('late', null, '1\n2\n') })
    plain.changes.reportUnanswered()
    expect(plain.shown()).toMatchObject({ partial: true, files: ['added late +2 -0', 'added n +1 -0'] })
  })
})

test('the file tools’ changes are net, and leave out a person’s edits between them', () => {
  const writes = new ToolWrites()
  const add = (write: object) => writes.add({ at: 1, folder: process.cwd(), ...write } as any)
  add(wrote('a', '1\n2\n', '1\nx\n'))
  add(wrote('a', '1\nx\n', '1\ny\n'))
  add(wrote('a', '1\ny\nmine\n', '1\ny\nmine\nz\n'))
  add(wrote('same', '1\n', '2\n'))
  add(wrote('same', '2\n', '1\n'))
  add({ tool: 'str_replace_editor', args: { command: 'view', path: 'seen' } })
  add({ tool: 'str_replace_editor', args: { command: 'create', path: 'made', file_text: '1\n2' } })
  const input =
    '*** Begin Patch\n*** Update File: p\n*** Move to: q\n@@\n-a\n+b\n+c\n*** Delete File: gone\n*** End Patch'
  add({ tool: 'apply_patch', args: { input } })
  expect(writes.files().map(({ path, status, added, removed }) => [path, status, added, removed])).toEqual([
    [join(process.cwd(), 'a'), 'modified', 2, 1],
    [join(process.cwd(), 'made'), 'added', 2, 0],
    [join(process.cwd(), 'q'), 'renamed', 2, 1],
    [join(process.cwd(), 'gone'), 'deleted', null, null],
  ])
})
