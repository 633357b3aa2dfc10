import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { reading, scratchFolder, startRig, times } from '../testing/rig'

const EXAMPLE = readFileSync(new URL('../../../resources/examples/config.json', import.meta.url), 'utf8')
const PUBLISH = 'ros2 topic pub --once /cmd_vel geometry_msgs/msg/Twist'
const DRIVE = `${PUBLISH} "{linear: {x: 0.5}}"`
const STOP = `${PUBLISH} "{linear: {x: 0.0, y: 0}, angular: {z: 0.0}}"`

const withRules = (...feedforward: object[]) => startRig({ feedforward })
const noReboot = { id: 'no-reboot', pattern: 'reboot', action: 'deny' }
const interlock = { id: 'motion', pattern: 'ros2 .*cmd_vel', unless: 'robot' }

test('a script is looked for where earlier calls have taken a persistent shell', async () => {
  const cwd = scratchFolder()
  mkdirSync(join(cwd, 'a', 'b'), { recursive: true })
  writeFileSync(join(cwd, 'a', 'b', 'go.sh'), 'armctl move 3')
  const rig = withRules({ id: 'arm', programs: ['armctl'], unless: 'robot' })
  const fresh = rig.session('fresh', { cwd }).bash
  await fresh('cd a/b')
  expect(await fresh('sh go.sh')).toBeUndefined()

  const persistent = rig.session('s', { cwd, agentPreset: 'minimal' }).bash
  await persistent('(cd a/b)')
  expect(await persistent('sh go.sh')).toBeUndefined()
  for (const command of ['cd a', 'cd missing', 'cd b && ls']) await persistent(command)
  expect(await persistent('sh go.sh')).toContain('go.sh')
  await persistent('cd ..')
  expect(await persistent('sh go.sh')).toBeUndefined()
})

describe('the built-in rule', () => {
  test.each([
    ['allowed-once', undefined, 'asked'],
    ['rejected', expect.stringContaining('did not approve'), 'asked'],
    ['unavailable', undefined, 'recorded'],
  ])('when DSH answers %s', async (answer, refusal, effect) => {
    const rig = withRules(noReboot)
    const agent = rig.session()
    rig.world.answer = answer
    expect(await agent.bash('make && git reset --hard')).toEqual(refusal)
    expect(rig.world.questions).toEqual([expect.stringContaining('hard reset: "git reset --hard"')])
    expect(agent.hits()).toEqual([`irreversible-write ${effect}`])
  })

  test('masks a password in the part that it quotes, which only the rest of the call shows to be one', async () => {
    const rig = startRig()
    await rig.session().bash('sshpass -p made-up-9f ssh pi true; git push --force made-up-9f main')
    expect(rig.world.questions).toEqual([expect.stringContaining('"git push --force *** main"')])
  })

  test('lets the call run in a subagent, and where approvals are off', async () => {
    const rig = startRig()
    rig.world.answer = 'rejected'
    expect(await rig.session('child', { origin: 'subagent' }).bash('git reset --hard')).toBeUndefined()
    rig.world.policy = 'never'
    const agent = rig.session()
    expect([await agent.bash('git reset --hard'), agent.hits()]).toEqual([undefined, ['irreversible-write recorded']])
  })

  test('is lifted by allow for that command alone, or switched off', async () => {
    const rig = startRig(EXAMPLE)
    const agent = rig.session()
    await agent.bash('rm -rf ~/.cache/colcon')
    await agent.bash('rm -rf ~/.cache/colcon; rm -rf ~/x')
    rig.edit({ control: { builtInRule: false } })
    await agent.bash('git reset --hard')
    expect(agent.hits()).toEqual(['clear-build-cache allowed', 'irreversible-write recorded'])
  })
})

describe("the user's rules", () => {
  test('settings of dsh-cybernetics load and work as they are', async () => {
    const rig = startRig({
      observedToolsFile: '~/tools.json',
      stability: { maxToolCallsPerTurn: 5 },
      modes: { fast: 0.3, deep: { zeta: 0.7, label: '深' } },
      control: { alpha: 0.2, escalateAt: 0.6, manualModeMs: 60_000 },
      feedforward: [
        {
          id: 'irreversible-write',
          tools: ['bash'],
          pattern: String.raw`"command":"(mv|shred)\b(?! -n)`,
          action: 'dry-run+confirm',
        },
        {
          name: 'network-unstable',
          match: ['curl', 'wget'],
          action: { strategy: 'retry+timeout', retry: 2, timeout: 30_000 },
        },
      ],
    })
    const agent = rig.session()
    expect(await agent.bash('mv a b')).toMatch(/needs a person's approval, and nobody can be asked/)
    expect(await agent.bash('mv -n a b')).toBeUndefined()
    await times(3, (index) => agent.bash(`curl ${index}`))
    expect(agent.notices).toEqual([expect.stringMatching(/network-unstable.*set a timeout/)])
    agent.compact()
    await times(2, (index) => agent.bash(`wget ${index}`))
    expect([agent.notices.length, rig.problems()]).toEqual([2, []])
  })

  test('a rule may name tools alone, and reads nested arguments of any tool', async () => {
    const agent = withRules(
      { id: 'offline', tools: ['web_fetch'], action: 'deny', message: 'Use the mirror.' },
      { id: 'keys', pattern: String.raw`^C:\\keys`, ignoreCase: true, action: 'deny' },
    ).session()
    expect(await agent.act('web_fetch', { url: 'x' })).toContain('Use the mirror.')
    expect(await agent.act('copy', { files: [{ from: 'c:\\KEYS\\a' }] })).toContain('"keys"')
    expect(await agent.act('read', '{broken')).toBeUndefined()
  })

  test('deny beats ask, and allow beats both for its own command', async () => {
    const rig = withRules({ id: 'ask', pattern: 'reboot', action: 'ask' }, noReboot, {
      id: 'sim',
      pattern: 'reboot sim$',
      action: 'allow',
    })
    const agent = rig.session()
    for (const command of ['reboot', 'reboot sim', 'reboot sim; reboot']) await agent.bash(command)
    expect([agent.hits(), rig.world.questions]).toEqual([['no-reboot denied', 'sim allowed', 'no-reboot denied'], []])
  })

  test("the guard refuses even when another plugin skipped Belfry's hook", () => {
    const { hooks } = withRules(noReboot, { pattern: 'halt', action: 'ask' })
    for (const command of ['reboot', 'halt'])
      expect(hooks.guard({ name: 'bash', arguments: { command } })).toContain('Not run')
  })

  test('a fault while they are tried is counted, and refuses only where a rule could have', async () => {
    const call = { name: 'x', arguments: { toJSON: () => JSON.parse('{') } }
    const strict = withRules(noReboot)
    expect(await strict.hooks.before(call, async () => 'passed on')).toBe('passed on')
    expect(strict.hooks.guard(call)).toContain('Not run')
    expect(strict.caught.splice(0)).toEqual(
      ['trying the rules', 'the guard'].map((where) => expect.stringContaining(where)),
    )
    const lenient = withRules({ pattern: 'reboot' })
    expect([lenient.hooks.guard(call), lenient.caught.splice(0).length]).toEqual([undefined, 1])
  })

  test('a pattern that would never end is stopped, applied and reported', async () => {
    const rig = withRules({ id: 'slow', pattern: '^(a+)+$', action: 'deny' })
    expect(await rig.session().bash(`${'a'.repeat(80)}!`)).toContain('could not be tested in time')
    expect(rig.problems()).toEqual([expect.stringContaining('"slow"')])
  })
})

describe('a mistake in the settings', () => {
  const broken = {
    'a bad pattern': { feedforward: [{ ...noReboot, pattern: 'reboot(' }] },
    'a backspace': { feedforward: [{ ...noReboot, pattern: '\breboot' }] },
    'a misspelt action': { feedforward: [{ ...noReboot, action: 'denny' }] },
    'a misspelt key': { feedforward: [{ ...noReboot, unles: 'robot' }] },
    'a misspelt list': { feedfoward: [noReboot] },
    'no list': { feedforward: noReboot },
    'an unset variable': { feedforward: [{ ...noReboot, pattern: '${env:BELFRY_NOT_SET}' }] },
    'half a file': '{ "plugin": { "feedforward": [',
  }

  test.each(Object.entries(broken))('%s keeps the last good rules, also after a restart', async (_name, config) => {
    const first = withRules(noReboot)
    first.edit(config)
    await vi.waitFor(() => readFileSync(join(first.home, 'last-good', 'config.json')))
    const second = startRig(config, { home: first.home })
    for (const rig of [first, second]) {
      expect(await rig.session().bash('reboot')).toContain('no-reboot')
      expect(rig.problems()).toEqual([expect.stringMatching(/config\.json:1: .*stay in force.*no-reboot/)])
    }
    expect(second.stderr).toHaveBeenCalledWith(expect.stringContaining('no-reboot'))
    second.edit({})
    expect([await second.session().bash('reboot'), second.problems()]).toEqual([undefined, []])
  })

  test('the rules that version 0.1.0 kept still count', async () => {
    const home = scratchFolder()
    mkdirSync(join(home, 'last-good-rules'))
    for (const source of ['config', 'profile-test']) {
      const rules = [{ id: source, pattern: source, action: 'deny' }]
      writeFileSync(join(home, 'last-good-rules', `${source}.json`), JSON.stringify({ version: 1, rules }))
    }
    const agent = startRig('{', { home, row: { feedforward: 5 } }).session()
    for (const source of ['config', 'profile-test']) expect(await agent.bash(source)).toContain('Not run')
  })

  test("a profile's rules outlast a mistake in its row, and end with a row that has none", async () => {
    const { home, stop } = startRig({}, { row: { feedforward: [noReboot] } })
    await stop()
    const wrong = startRig({}, { home, row: { feedfoward: [] } })
    expect(await wrong.session().bash('reboot')).toContain('no-reboot')
    expect(wrong.problems()).toEqual([expect.stringMatching(/^cordis.patch.yml: feedfoward.*no-reboot/)])
    await wrong.stop()
    await startRig({}, { home }).stop()
    expect(
      await startRig({}, { home, row: { typo: 1 } })
        .session()
        .bash('reboot'),
    ).toBeUndefined()
  })

  test('an interlock with no tool that exists is reported and applies to all, until one appears', async () => {
    const rig = withRules({ ...interlock, tools: ['robot_move'] })
    expect(await rig.session().bash(DRIVE)).toContain('interlock "motion"')
    expect(rig.problems()).toEqual([expect.stringContaining('robot_move')])
    rig.tools.set('robot_move', {})
    expect([await rig.session().bash(DRIVE), rig.problems()]).toEqual([undefined, []])
  })

  test("a profile's own rules never replace the saved ones of config.json", async () => {
    const { home, stop } = withRules(noReboot)
    await stop()
    await startRig({ feedforward: [noReboot] }, { home, row: { feedforward: [] } }).stop()
    expect(await startRig('{', { home }).session().bash('reboot')).toContain('no-reboot')
  })
})

describe('interlocks', () => {
  test.each([
    [
      'failing',
      [reading('robot', { state: 'failing', reasons: ['battery 5 < 20'], data: { battery: 5 } })],
      /battery 5 < 20.*battery=5/,
    ],
    ['old', [reading('robot', { ageMs: 11_001 })], /11 s old/],
    ['unknown', [reading('robot', { state: 'unknown', ageMs: null })], /unknown/],
    ['disabled', [reading('robot', { state: 'disabled' })], /disabled/],
    ['missing', [], /no check with that id/],
    [
      'ok only in the workspace',
      [reading('robot', { workspace: '/w' }), reading('robot', { state: 'failing' })],
      /failing/,
    ],
  ])('refuse when the check is %s', async (_name, readings, reason) => {
    const rig = withRules(interlock)
    const agent = rig.session()
    rig.world.readings = readings
    expect(await agent.bash(DRIVE)).toMatch(reason)
    expect(agent.events('rule-hit')).toMatchObject([{ effect: 'denied', interlock: 'robot' }])
  })

  test('stand aside while the check is ok and the app is there', async () => {
    const rig = withRules(interlock)
    rig.world.readings = [reading('robot', { ageMs: 11_000 })]
    expect(await rig.session().bash(DRIVE)).toBeUndefined()
    rig.link.state = 'closed'
    expect(await rig.session().bash(DRIVE)).toContain('not running')
  })

  test('read the check after a wait for approval', async () => {
    const rig = withRules(interlock, { pattern: 'ros2', action: 'ask' })
    Object.assign(rig.world, {
      answer: 'allowed-once',
      readings: [reading('robot')],
      whileAsking: () => (rig.world.readings = []),
    })
    expect(await rig.session().bash(DRIVE)).toContain('interlock')
  })

  test('hold for the first call after their save, and a half-written file disturbs nothing', async () => {
    const rig = withRules(noReboot)
    const agent = rig.session()
    rig.write('{"plugin": {"feedf')
    await sleep(5)
    expect([await agent.bash(DRIVE), rig.problems()]).toEqual([undefined, []])
    rig.write({ feedforward: [interlock] })
    await sleep(5)
    expect(await agent.bash(DRIVE)).toContain('interlock "motion"')
  })

  test.each([
    ['allowed-once', [interlock], 'interlock "motion"'],
    ['rejected', [], 'did not approve'],
    ['rejected', [noReboot], 'did not approve'],
  ])('judge a call again if the rules changed before it was %s: %j', async (answer, feedforward, refusal) => {
    const rig = withRules({ pattern: 'ros2', action: 'ask' })
    Object.assign(rig.world, { answer, whileAsking: () => rig.edit({ feedforward }) })
    expect(await rig.session().bash(DRIVE)).toContain(refusal)
  })

  test('keep an approval through a change of the rules', async () => {
    const ask = { id: 'ask', pattern: 'ros2', action: 'ask' }
    const rig = withRules(ask)
    Object.assign(rig.world, { answer: 'allowed-once', whileAsking: () => rig.edit({ feedforward: [ask, noReboot] }) })
    expect(await rig.session().bash(DRIVE)).toBeUndefined()
  })

  test.each([
    [1, undefined],
    [2, expect.stringContaining('began to apply')],
  ])('let an approval cover only the failure that was asked about, not one since %d', async (since, refusal) => {
    const rig = withRules({ ...interlock, action: 'ask' })
    const failingSince = (since: number) => [reading('robot', { state: 'failing', since })]
    const whileAsking = () => (rig.world.readings = failingSince(since))
    Object.assign(rig.world, { answer: 'allowed-once', readings: failingSince(1), whileAsking })
    expect(await rig.session().bash(DRIVE)).toEqual(refusal)
  })

  test('give grace only to a check that was ok', async () => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const rig = withRules({ ...interlock, graceSeconds: 10 })
    const agent = rig.session()
    const refusedAfter = async (state: string, ms: number) => {
      rig.world.readings = [reading('robot', { state })]
      vi.advanceTimersByTime(ms)
      return (await agent.bash(DRIVE)) !== undefined
    }
    expect(await refusedAfter('failing', 1000)).toBe(true)
    expect(await refusedAfter('ok', 1000)).toBe(false)
    expect(await refusedAfter('failing', 9000)).toBe(false)
    expect(await refusedAfter('failing', 1500)).toBe(true)
  })

  test('let the stop command through with the app closed', async () => {
    const rig = startRig(EXAMPLE)
    rig.link.state = 'closed'
    expect(await rig.session().bash(STOP)).toBeUndefined()
    expect(await rig.session().bash(DRIVE)).toContain('robot-motion')
  })

  test('an enforced valve never holds back the command that stops the device', async () => {
    const feedforward = [{ ...interlock, except: 'x: 0\\.0,' }]
    const agent = startRig({ feedforward, stability: { enforce: true, limits: { deep: 1 } } }).session()
    await agent.use('cybernetics_snap', { mode: 'deep' })
    await agent.bash('ls')
    expect(await agent.call('bash', { command: 'pwd' })).toContain('per step')
    expect(await agent.call('bash', { command: STOP })).toBeUndefined()
  })

  test('the model gets the reading as in any report, and is never urged to find another way', async () => {
    const rig = withRules(interlock)
    const agent = rig.session()
    rig.world.readings = [reading('robot', { state: 'failing', data: { _status: 200, mode: 'idle', api_key: 'k' } })]
    expect(await agent.bash(DRIVE)).toContain('Last reading: mode="idle" api_key=***.')
    await times(3, (index) => agent.bash(`${DRIVE} -t ${index}`, { error: 'Not run' }))
    expect(agent.notices).toEqual([expect.stringMatching(/-t 1"\. It was refused: do not retry it or work around it/)])
  })
})
