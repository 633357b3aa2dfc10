import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { reading, startRig, times } from './testing/rig'

describe('stuck', () => {
  test('not for reading eight files in a step, or moving twenty with the same success text', async () => {
    const agent = startRig().session()
    await times(8, (index) => agent.call('read', { file_path: `${index}.ts` }, { text: 'same' }))
    await times(20, (index) => agent.bash(`mv ${index}.txt old/`, { text: '(no output)' }))
    await agent.step()
    expect([agent.events('verdict'), agent.notices]).toEqual([[], []])
  })

  test('not for edit, test, edit, test with changing results', async () => {
    const agent = startRig().session()
    await times(20, async (index) => {
      await agent.act('edit', { file_path: 'a.ts', new_string: `try ${index}` })
      await agent.bash('npm run build')
      await agent.fail('npm test', { text: `${20 - index} failed in 1.5s` })
    })
    expect([agent.events('verdict'), agent.notices]).toEqual([[], []])
  })

  test('not when several checks still pass after each edit, but when two edits undo each other', async () => {
    const rig = startRig()
    const [refactoring, undoing] = [rig.session('refactoring'), rig.session('undoing')]
    await times(8, async (index) => {
      await refactoring.act('edit', { file_path: `${index}.ts` })
      await undoing.act('edit', { file_path: 'a.ts', new_string: String(index % 2) })
      for (const agent of [refactoring, undoing]) {
        for (const script of ['format', 'lint', 'build', 'test']) await agent.bash(`npm run -s ${script}`)
      }
    })
    expect([refactoring.verdicts('stuck'), undoing.verdicts('stuck')]).toEqual([[], [true]])
  })

  test.each([
    ['apply_patch', (index: number) => ({ input: `*** Begin Patch\n+${index}` })],
    ['bash', (index: number) => ({ command: `sed -i 's/a/${index}/' a.c` })],
  ])('not when the edits are made with %s, unless they undo each other', async (tool, edit) => {
    const rig = startRig()
    const [refactoring, undoing] = [rig.session('refactoring'), rig.session('undoing')]
    await times(8, async (index) => {
      await refactoring.act(tool, edit(index))
      await undoing.act(tool, edit(index % 2))
      for (const agent of [refactoring, undoing]) {
        for (const command of ['make', 'cp a bin/', 'cp b bin/', 'cp c bin/', 'make test']) await agent.bash(command)
      }
    })
    expect([refactoring.verdicts('stuck'), undoing.verdicts('stuck')]).toEqual([[], [true]])
  })

  test('for one linker error under changing temp names, and for a command that hangs every time', async () => {
    const rig = startRig()
    const [linking, hanging] = [rig.session('linking'), rig.session('hanging')]
    await times(12, async (index) => {
      await linking.fail('gcc a.c', { text: `/usr/bin/ld: /tmp/ccQz${1000 + index}.o: undefined reference to f` })
      await hanging.bash('make flash', { unknown: true, text: `moved to background job bash-${index}` })
    })
    expect([linking.verdicts('stuck'), hanging.verdicts('stuck')]).toEqual([[true], [true]])
  })

  test('not while it waits a few minutes for a device to come back', async () => {
    const agent = startRig().session()
    let at = Date.now()
    const poll = () => agent.fail('sleep 20 && ssh robot true', { at: (at += 20_000) })
    await times(10, poll)
    expect(agent.verdicts('stuck')).toEqual([])
    await times(5, poll)
    expect(agent.verdicts('stuck')).toEqual([true])
  })

  test('once, on the right session, while four others are busy', async () => {
    const rig = startRig()
    const [cycling, editing, ...busy] = ['cycling', 'editing', 'a', 'b', 'c', 'd'].map((id) => rig.session(id))
    await times(12, async (round) => {
      for (const command of ['ls', 'cat a', 'git status']) await cycling.bash(command, { text: command })
      await editing.act(
        'edit',
        { file_path: 'a.ts', old_string: 'x' },
        { outcome: 'failed', code: 'FS_EDIT_NOT_FOUND' },
      )
      await editing.act('read', { file_path: 'a.ts' }, { text: 'y' })
      for (const agent of busy) await agent.bash('ls', { text: `round ${round}` })
    })
    expect([cycling, editing, ...busy].map((agent) => agent.verdicts('stuck'))).toEqual([
      [true],
      [true],
      [],
      [],
      [],
      [],
    ])
    expect(editing.events('verdict')[0]).toMatchObject({ tool: 'edit', summary: 'a.ts' })
    expect(cycling.notices).toEqual([expect.stringMatching(/repeating calls.*bash "ls".*different approach/)])
    expect(cycling.state().health).toBeLessThan(50)

    await times(4, (index) => cycling.bash(`echo ${index}`))
    expect(cycling.verdicts('stuck')).toEqual([true, false])
  })

  test.each([
    ['short', ''],
    ['long', 'a line of the log\n'.repeat(5000)],
  ])('for one failing command under six descriptions, whatever times its %s output holds', async (_name, middle) => {
    const agent = startRig().session()
    await times(6, (index) => {
      const stamp = `2026-03-0${index + 1}T10:0${index}:00.5Z [17000000${index}0.25] 0x7f00aa0${index}`
      const text = `${stamp} start\n${middle}failed after ${7 ** index}ms (0m${index}.1s) 耗时 ${index} 秒`
      return agent.bash('make flash', { outcome: 'failed', text }, `Attempt ${index}`)
    })
    expect(agent.state().stuck).toBe(true)
    expect(agent.notices).toHaveLength(1)
  })

  test('large writes differ by one character in the middle, and are the same otherwise', async () => {
    const rig = startRig()
    const file = (middle: unknown) => ({
      file_path: 'a',
      content: `${'x'.repeat(50_000)}${middle}${'y'.repeat(50_000)}`,
    })
    const [changing, repeating] = [rig.session('changing'), rig.session('repeating')]
    await times(10, (index) => changing.act('write', file(index)))
    await times(10, () => repeating.act('write', file(0)))
    expect([changing.state().stuck, repeating.state().stuck]).toEqual([false, true])
  })

  test.each([
    ['job_output', { job_id: 'j1' }, 0],
    ['bash', { command: 'sleep 30; cat status' }, 0],
    ['bash', { command: 'cat status' }, 30_000],
  ])('not for ten unchanged polls with %s %o, and once for 500', async (tool, args, pauseMs) => {
    const agent = startRig().session()
    let at = Date.now()
    const poll = (text = 'running') => agent.act(tool, args, { text, at: (at += pauseMs) })
    await times(10, () => poll())
    expect([agent.events('verdict'), agent.notices]).toEqual([[], []])
    await times(490, () => poll())
    expect(agent.verdicts('stuck')).toEqual([true])
    await poll('done')
    expect(agent.verdicts('stuck')).toEqual([true, false])
  })

  test('a new turn starts afresh', async () => {
    const agent = startRig().session()
    await times(8, () => agent.bash('ls'))
    agent.newTurn()
    await agent.bash('ls')
    expect(agent.verdicts('stuck')).toEqual([true, false])
  })
})

test('a result that is not known ends no run of failures, and counts when its job ends', async () => {
  const agent = startRig().session()
  await times(3, (index) => agent.fail(`make ${index}`))
  await agent.bash('make all', { unknown: true })
  expect(agent.state()).toMatchObject({ streak: 3, results: 3, observationRate: 0.75 })
  await agent.bash('make all', { outcome: 'timedOut', jobEnded: true })
  expect(agent.state()).toMatchObject({ streak: 4, results: 4, observationRate: 1 })
})

describe('notices', () => {
  test('52 failures give one, and a later episode another', async () => {
    const agent = startRig().session()
    await times(52, (index) =>
      agent.fail(`curl -H "Authorization: Bearer abcdef123456" /${index}`, { error: 'bad\nline' }),
    )
    expect(agent.notices).toEqual([
      expect.stringMatching(/3 of the latest calls failed.*curl.*"bad line"\. Read the error/),
    ])
    expect(agent.notices[0]).not.toContain('abcdef123456')
    expect(agent.verdicts('struggling')).toEqual([true])

    await times(30, (index) => agent.bash(`echo ${index}`))
    await times(4, (index) => agent.fail(`again ${index}`))
    expect(agent.events('notice')).toHaveLength(2)
    expect(agent.verdicts('struggling')).toEqual([true, false])
  })

  test('exact repeats are left to DSH, unless a check has just begun failing', async () => {
    const rig = startRig()
    const agent = rig.session()
    rig.world.readings = [reading('disk', { state: 'failing', since: Date.now() - 3_600_000 })]
    await times(9, () => agent.fail('ssh robot uptime'))
    expect(agent.notices).toEqual([])
    rig.world.readings.push(
      reading('robot', { state: 'failing', since: Date.now() - 20_000, reasons: ['unreachable'] }),
    )
    await agent.step()
    expect(agent.notices).toEqual([expect.stringMatching(/Check "robot" began failing \d+ s ago \("unreachable"\)/)])
    expect(agent.notices[0]).not.toContain('disk')
  })

  test('are in the language of the settings', async () => {
    const agent = startRig({ language: 'zh-CN' }).session()
    await times(4, (index) => agent.fail(`make ${index}`))
    expect(agent.notices).toEqual([expect.stringMatching(/最近有 3 次调用失败.*。请先/)])
  })

  test("a person's refusals and cancels are no evidence", async () => {
    const agent = startRig().session()
    await times(8, () => agent.bash('x', { outcome: 'blocked', byPerson: true }))
    await times(8, () => agent.bash('x', { outcome: 'cancelled', byPerson: true }))
    expect(agent.state()).toMatchObject({ pHat: 0, results: 0, health: 100, stuck: false })
  })
})

describe('the valve', () => {
  const burst = async (agent: any, count: number, tag = '') => {
    const refusals: unknown[] = []
    await agent.step()
    await times(count, async (index) => refusals.push(await agent.call('read', { file_path: tag + index })))
    return refusals.filter(Boolean).length
  }

  test('only shows in fast, even when enforced', async () => {
    const agent = startRig({ stability: { enforce: true } }).session()
    expect(await burst(agent, 9)).toBe(0)
    await agent.step()
    expect([agent.state().valve, agent.notices]).toEqual([{ calls: 9, limit: 5, enforced: true }, []])
  })

  test('advises once in a higher gear', async () => {
    const agent = startRig({ stability: { maxToolCallsPerTurn: 8, limits: { conservative: 2 } } }).session()
    await agent.use('cybernetics_snap', { mode: 'deep' })
    await times(3, (round) => burst(agent, 8, `r${round}`))
    expect(agent.notices).toEqual([expect.stringMatching(/made 8 calls.*at most 7/)])
  })

  test('refuses the excess when told to, without winding up', async () => {
    const agent = startRig({ stability: { enforce: true } }).session()
    await times(6, (index) => agent.fail(`make ${index}`))
    expect(await burst(agent, 10)).toBe(7)
    expect(await agent.call('ask_user_question', {})).toBeUndefined()
    await times(6, (round) => burst(agent, 10, `r${round}`))
    expect(agent.state().gear).toBe('fast')
  })

  test('a held gear lapses', async () => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const agent = startRig().session()
    expect(await agent.use('cybernetics_snap', { mode: 'Conservative' })).toContain('Gear: conservative (held')
    vi.advanceTimersByTime(60_001)
    expect(agent.state()).toMatchObject({ gear: 'fast', pinned: false })
  })
})

describe('state', () => {
  test('only the same session resumes it', async () => {
    const first = startRig()
    const failing = first.session('old')
    await times(6, (index) => failing.fail(`make ${index}`))
    await first.stop()

    const second = startRig({}, { home: first.home })
    const [resumed, other] = ['old', 'other'].map((id) => second.session(id, { createdAt: 0 }))
    await vi.waitFor(() => expect(resumed.state()).toMatchObject({ gear: 'conservative', pHat: 0.738, results: 6 }))
    expect(resumed.state().tools).toMatchObject([{ tool: 'bash', failures: 6 }])
    await other.bash('ls')
    expect(other.state()).toMatchObject({ gear: 'fast', pHat: 0, results: 1 })
    await second.stop()
    expect(second.logged().filter((line: any) => line.event === 'boot-recover')).toMatchObject([{ sid: 'old' }])
  })

  test('verdicts outlast a live reload, and still end', async () => {
    const first = startRig()
    const before = first.session()
    await times(6, () => before.fail('make'))
    await first.stop()

    const after = startRig({}, { home: first.home }).session('s', { createdAt: 0 })
    await vi.waitFor(() => expect(after.state()).toMatchObject({ stuck: true, struggling: true }))
    await times(5, (index) => after.bash(`echo ${index}`))
    expect([after.verdicts('stuck'), after.verdicts('struggling')]).toEqual([[false], [false]])
  })

  test('is sent once a batch, and freed with its session', async () => {
    const rig = startRig()
    const agent = rig.session()
    await times(6, (index) => agent.fail(`make ${index}`))
    agent.end()
    expect(agent.events('control')).toHaveLength(1)
    expect(await rig.session().use('cybernetics_snap')).toContain('Results: 0')
  })
})

describe('switches', () => {
  const feedforward = [{ id: 'no-reboot', pattern: 'reboot', action: 'deny' }]

  test('watchOnly keeps gauges and verdicts, and nothing else', async () => {
    const rig = startRig({ watchOnly: true, feedforward, stability: { enforce: true } })
    const agent = rig.session()
    await times(6, (index) => agent.fail(`make ${index}`))
    expect(agent.state()).toMatchObject({ gear: 'conservative', struggling: true })
    await agent.step()
    await times(6, async () =>
      expect(await agent.call('bash', { command: 'reboot; git reset --hard' })).toBeUndefined(),
    )
    expect([rig.tools.size, agent.notices, agent.hits()]).toEqual([0, [], []])
  })

  test("switching the loop off ends its verdicts and tools, and keeps the user's rules", async () => {
    const rig = startRig({ feedforward })
    const agent = rig.session()
    await times(6, () => agent.fail('make'))
    expect(rig.tools.size).toBe(4)
    rig.edit({ feedforward, control: { enabled: false } })
    expect([rig.tools.size, agent.verdicts('stuck'), agent.verdicts('struggling')]).toEqual([
      0,
      [true, false],
      [true, false],
    ])
    expect(await agent.bash('reboot')).toContain('no-reboot')
    rig.edit({})
    expect(rig.tools.size).toBe(4)
  })
})

describe('tools', () => {
  test('a tool that was once called but does not exist is still missing', async () => {
    const agent = startRig().session()
    await agent.act('deploy', {}, { outcome: 'failed', code: 'UNKNOWN_TOOL' })
    const report = await agent.use('cybernetics_check', { goal: 'ship', requiredTools: ['bash', 'deploy'] })
    expect(report).toMatch(/not-controllable\nMissing tools: deploy\n/)
  })

  test('required checks must be ok', async () => {
    const rig = startRig()
    const check = () => rig.session().use('cybernetics_check', { goal: 'drive', requiredChecks: ['robot'] })
    expect(await check()).toMatch(/not-controllable[^]*no check with that id/)
    rig.world.readings = [reading('robot')]
    expect(await check()).toContain('Verdict: controllable')
  })

  test('the status is of this session alone', async () => {
    const rig = startRig()
    const [agent, other] = [rig.session('a'), rig.session('b')]
    await times(5, (index) => agent.fail(`make ${index}`, { error: 'make: not found' }))
    await other.bash('ls')
    const report = await agent.use('cybernetics_status', { n: null })
    for (const part of ['bash 5/5 (57%-100%)', 'not-found 5', '5 results, 5 failed', 'fast -> deep']) {
      expect(report).toContain(part)
    }
  })

  test.each([['{broken'], [{}], [{ mode: 'root' }]])('bad arguments %o get a clear error', async (args) => {
    await expect(startRig().session().use('cybernetics_sandbox_mode', args)).rejects.toThrow('Invalid arguments')
  })
})
