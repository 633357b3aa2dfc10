import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { freePort } from '../support/http'
import { startSshd } from '../support/sshd'
import { expect, test } from '../support/test'
import { computerIn, createFar, writeProgram } from './rig'

test(
  'trying a computer says what is missing there, step by step',
  { tag: '@linux' },
  async ({ belfry: near, scratch }) => {
    const far = await createFar(scratch)
    const [bin, tools] = [join(far.scratch.dir, 'bin'), join(far.scratch.dir, 'tools')]
    // A shell with a banner, whose PATH gains `tools` only at login.
    const shell = await writeProgram(
      far.scratch,
      'shell',
      `#!/bin/sh\nPATH=${bin}; case "$1" in -l) PATH=${tools}:$PATH;; esac\nfor last; do :; done\nprintf 'Welcome {\\n{"type":"hello"}\\nno line break'\nexec /bin/sh -c "$last"\n`,
    )
    for (const name of ['sh', 'head', 'grep'])
      await writeProgram(far.scratch, join(bin, name), `#!/bin/sh\nPATH=$PATH exec /bin/${name} "$@"\n`)
    const [sshd] = await Promise.all([
      startSshd(far.scratch, [`SetEnv "BELFRY_HOME=${far.belfry.home}"`], shell),
      near.serve(),
    ])
    const row = { id: 'build', host: `${sshd.user}@${sshd.host}`, port: sshd.port, keyFile: sshd.keyPath }
    const attempt = (values: object = {}, more: object = {}) =>
      near.api('computers.try', { values: { ...row, ...values }, ...more })
    const trouble = async (values?: object, more?: object) => (await attempt(values, more)).trouble

    expect((await attempt({ id: 'a b' })).mistakes).toEqual({ id: expect.stringContaining('short name') })
    expect(await trouble({ port: await freePort() })).toMatchObject({ kind: 'unreachable' })
    const { kind, question } = await trouble()
    expect([kind, question.detail]).toEqual(['hostKey', expect.stringMatching(/^SHA256:/)])
    expect(await trouble({}, { accept: 'another key' })).toMatchObject({ kind: 'hostKey' })
    expect(await trouble({ user: 'nobody', host: sshd.host }, { accept: question.token })).toMatchObject({
      kind: 'login',
    })
    expect(await trouble()).toMatchObject({ kind: 'noNode' })
    const node = await writeProgram(far.scratch, join(tools, 'node'), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`)
    expect(await trouble()).toMatchObject({ kind: 'notInstalled', run: expect.stringMatching(/^npm install/) })
    const program = await writeProgram(
      far.scratch,
      join(tools, 'belfry'),
      `#!/usr/bin/env node\nimport(${JSON.stringify(cliPath)})\n`,
    )
    const { command, ...notOnPath } = await trouble()
    expect([notOnPath.kind, command]).toEqual(['notOnPath', [node, program, 'relay']])
    const old = await writeProgram(
      far.scratch,
      'old/belfry',
      `#!/bin/sh\necho "error: unknown command '$1'" >&2; exit 1\n`,
    )
    expect(await trouble({ command: old })).toMatchObject({ kind: 'tooOld' })
    expect(await trouble({ command })).toMatchObject({ kind: 'notRunning', run: 'belfry service install' })
    expect(await trouble({ command: `BELFRY_HOME='${near.home}' ${command.join(' ')}` })).toMatchObject({
      kind: 'self',
    })
    await far.belfry.serve()
    expect(await attempt({ command })).toMatchObject({ trouble: null, found: { update: null } })

    await test.step('two that list each other show each row once', async () => {
      expect(await near.api('computers.save', { values: { ...row, command, password: 'never-shown' } })).toEqual({
        mistakes: {},
      })
      const back = ['env', `BELFRY_HOME=${near.home}`, process.execPath, cliPath, 'relay']
      await far.belfry.api('computers.save', { values: { id: 'laptop', command: back } })
      await Promise.all([computerIn(near, 'connected'), computerIn(far.belfry, 'connected', 'laptop')])
      const places = (checks: any[]) => checks.map(({ computer }) => computer)
      expect(places((await near.api('app.status')).checks)).toEqual([null, 'build'])
      expect(places((await far.belfry.api('app.status')).checks)).toEqual([null, 'laptop'])
      // With its agents elsewhere, a computer lacks nothing for having no DSH, until DSH has run on it.
      const [doctor, night] = [await near.cli(['doctor']), async () => JSON.stringify(await near.api('app.night'))]
      expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining('DSH has not run on this computer') })
      expect(await night()).not.toContain('plugin is not in')
      expect(await near.api('settings.get')).toMatchObject({ onlyShowsOthers: true })
      await scratch.write(join(scratch.dshHome, 'profiles/web/package.json'), '{}')
      expect(await night()).toContain('plugin is not in')
      expect(await trouble({ id: 'again', command })).toMatchObject({ kind: 'twice' })
      const shown = [await near.api('computers.get', { id: 'build' }), await near.api('settings.get')]
      expect(shown[0].hidden).toEqual(['password'])
      expect(JSON.stringify(shown)).not.toContain('never-shown')
      await near.api('computers.save', { values: { ...row, command: old }, replaces: 'build' })
      expect((await computerIn(near, 'lost')).headline).toBe('Belfry on build does not match the version here')
      await near.api('computers.remove', { id: 'build' })
      expect(places((await near.api('app.status')).checks)).toEqual([null])
    })
  },
)

test('belfry service sets a user service up, and takes it away', { tag: '@linux' }, async ({ belfry, scratch }) => {
  const [asked, unit] = [join(scratch.dir, 'asked'), join(scratch.home, '.config/systemd/user/belfry.service')]
  const env = { PATH: join(scratch.dir, 'bin') }
  expect(await belfry.cli(['service', 'install'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no systemd'),
  })

  // Stand-ins, as a test must not touch the real service manager. Lingering is refused.
  await writeProgram(scratch, 'bin/systemctl', `#!/bin/sh\necho "$*" >> '${asked}'\n`)
  await writeProgram(scratch, 'bin/loginctl', '#!/bin/sh\nexit 1\n')
  await belfry.serve()
  expect(await belfry.cli(['service', 'install'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The service is running'),
    stderr: expect.stringContaining('sudo loginctl enable-linger'),
  })
  const text = await readFile(unit, 'utf8')
  expect(text).toContain(`ExecStart="${process.execPath}" "${cliPath}" "serve"\n`)
  expect(text).toContain(`Environment="BELFRY_HOME=${belfry.home}"\n`)
  expect(await readFile(asked, 'utf8')).toMatch(/--user enable belfry.service\n--user restart belfry.service\n$/)

  await rm(asked)
  expect((await belfry.cli(['service', 'remove'], { env })).code).toBe(0)
  expect(await readFile(asked, 'utf8')).toContain('--user disable --now belfry.service')
  await expect(readFile(unit)).rejects.toThrow('ENOENT')

  await scratch.write(unit, '[Service]\nExecStart=/bin/mine\n')
  expect((await belfry.cli(['service', 'install'], { env })).code).toBe(1)
  expect(await readFile(unit, 'utf8')).toContain('/bin/mine')
})
