import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import * as z from 'zod/mini'
import { pluginSchema } from '../config/plugin'
import { thisMachine } from '../node/this-machine'
import type { PlainCall } from '../plain-call'
import type { CheckStates } from './check-states'
import { compileRule } from './rule'
import { examine, judge, policyOf } from './verdict'

const EXAMPLE = parse(readFileSync(new URL('../../resources/examples/config.json', import.meta.url), 'utf8')).plugin
const PUBLISH = 'ros2 topic pub --once /cmd_vel geometry_msgs/msg/Twist'
const DRIVE = `${PUBLISH} "{linear: {x: 0.5}}"`
const STOP = `${PUBLISH} "{linear: {x: 0.0, y: 0}, angular: {z: 0.0}}"`

const FILLED_IN_LATER = [
  `echo 0.5 | xargs -I{} ${PUBLISH} "{linear: {x: {}}}"`,
  `echo 0.5 | xargs -I 0 ${STOP}`,
  `cat message | xargs -i ${PUBLISH} {}`,
  `cat message | xargs -0 ${PUBLISH}`,
  `echo 5 | xargs -I@ sh -c '${PUBLISH} "{linear: {x: 0.@}}"'`,
  `parallel ${PUBLISH} {} :::: messages`,
  `python3 -c 'import os; v = 0.5; os.system(f"${PUBLISH} \\"{{linear: {{x: {v}}}}}\\"")'`,
  `python3 - <<'EOF'\nos.system(f"${PUBLISH} '{{linear: {{x: {v:.1f}}}}}'")\nEOF`,
  `python3 -c 'os.system("${PUBLISH} \\"{linear: {x: %s}}\\"" % v)'`,
  `python3 -c 'os.system("${PUBLISH} {}".format(message))'`,
  `node -e 'execSync("${PUBLISH} " + message)'`,
]

const machine = { ...thisMachine(), readScript: () => undefined, home: '/home/user', temp: '/tmp' }

const bash = (command: string, description = 'Run') => ({
  tool: 'bash',
  args: { command, description },
  folder: '/home/user/robot',
})

function policyIn(plugin: object) {
  const settings = z.parse(pluginSchema, plugin)
  return policyOf(settings, settings.feedforward.map(compileRule))
}

function verdictOf(plugin: object, call: PlainCall, checks: CheckStates = { readings: [] }) {
  const { action, rule } = judge(policyIn(plugin), call, checks, machine)
  return [action, rule]
}

describe('the verdict', () => {
  test.each([
    ['ls', null, null],
    ['rm -rf build', null, null],
    ['pip install x', 'advise', 'flaky-mirror'],
    ['pip install x; rm -rf ~/data', 'ask', 'irreversible-write'],
    ['rm -rf ~/data; systemctl stop arm', 'ask', 'restart-services'],
    [`systemctl stop arm; ${DRIVE}`, 'deny', 'robot-motion'],
    ['rm -rf ~/.cache/colcon', 'allow', 'clear-build-cache'],
    ['rm -rf ~/.cache/colcon; pip install x', 'advise', 'flaky-mirror'],
  ])('on %j is %s', (command, action, rule) => expect(verdictOf(EXAMPLE, bash(command))).toEqual([action, rule]))

  test('follows the switches in the settings', () => {
    const actions = (more: object) =>
      [DRIVE, 'git reset --hard'].map((line) => verdictOf({ ...EXAMPLE, ...more }, bash(line))[0])
    expect(actions({})).toEqual(['deny', 'ask'])
    expect(actions({ control: { enabled: false } })).toEqual(['deny', null])
    expect(actions({ control: { builtInRule: false } })).toEqual(['deny', null])
    expect(actions({ watchOnly: true })).toEqual([null, null])
  })

  const ok = { id: 'arm', state: 'ok', ageMs: 0, intervalMs: 5000, timeoutMs: 1000 } as const
  test.each<[string, CheckStates, string | null]>([
    ['ok', { readings: [ok] }, null],
    ['failing', { readings: [{ ...ok, state: 'failing' }] }, 'deny'],
    ['old', { readings: [{ ...ok, ageMs: 11_001 }] }, 'deny'],
    ['within its grace', { readings: [], sinceOkMs: () => 4999 }, null],
    ['past its grace', { readings: [], sinceOkMs: () => 5000 }, 'deny'],
    ['last ok in the future', { readings: [], sinceOkMs: () => -1 }, 'deny'],
  ])('of an interlock whose check is %s', (_name, checks, action) => {
    const feedforward = [{ pattern: 'armctl', unless: 'arm', graceSeconds: 5 }]
    expect(verdictOf({ feedforward }, bash('armctl move'), checks)[0]).toBe(action)
  })
})

describe('patterns', () => {
  test.each([
    'git push origin',
    `${' '.repeat(200_000)}git push origin`,
    `echo ${'a'.repeat(200_000)}\ngit   push\torigin`,
    'cd x && sudo git \\\n push "origin"',
    `bash -c "g'it' pu''sh or\\igin"`,
  ])('padding does not dodge a rule (%#)', (command) => {
    const feedforward = [{ pattern: '^git push origin', action: 'DENY', tools: 'Bash, pwsh' }]
    expect(verdictOf({ feedforward }, bash(command))).toEqual(['deny', 'rule-1'])
  })

  test('one that would never end is taken to match, and those around it are still tried', () => {
    const feedforward = ['b', '!', '^(a+)+$', 'c', 'a!'].map((pattern) => ({ id: pattern, pattern }))
    const { matches } = examine(
      policyIn({ feedforward }),
      { ...bash(''), tool: 'x', args: `${'a'.repeat(80)}!` },
      machine,
    )!
    expect(matches.map(({ rule, timedOut }) => [rule.id, timedOut ?? false])).toEqual([
      ['!', false],
      ['^(a+)+$', true],
      ['a!', false],
    ])
  })

  test('after three are stopped, the rest are taken to match untried', () => {
    let limits = 0
    const policy = policyIn({ feedforward: Array.from({ length: 10 }, () => ({ pattern: '(l+)+x' })) })
    const { matches } = examine(policy, bash('l'.repeat(80)), { ...machine, timeLimit: () => void limits++ })!
    expect([matches.length, limits]).toEqual([10, 3])
  })

  test('the time limit is paid for only where a pattern could be slow', () => {
    const limitsOn = (command: string) => {
      let limits = 0
      examine(policyIn(EXAMPLE), bash(command), { ...machine, timeLimit: (work) => (limits++, work()) })
      return limits
    }
    const everyday = ['git diff HEAD~3 -- src/a.ts', `ssh robot 'journalctl -u arm' | tail`, 'sudo apt install x']
    expect(everyday.map(limitsOn)).toEqual([0, 0, 0])
    expect([DRIVE, `echo ${'a'.repeat(200_000)}`].map(limitsOn)).toEqual([1, 1])
  })

  test('one that begins with .* does not refuse a large file', () => {
    const write = (content: string) => ({ ...bash(''), tool: 'write', args: { content } })
    const plugin = { feedforward: [{ pattern: '.*reboot.*', action: 'deny' }] }
    expect(verdictOf(plugin, write('line\n'.repeat(40_000)))[0]).toBeNull()
    expect(verdictOf(plugin, write('a\nreboot'))[0]).toBe('deny')
  })

  test('match what they would as written', () => {
    const part = fc.constantFrom(...'a b | .* .*? ^ $ (?<=a) (?!b) (a) \\1 \\b'.split(' '))
    const text = fc.string({ unit: fc.constantFrom(...'ab \n') })
    const holds = fc.property(fc.array(part, { maxLength: 5 }), text, (parts, one) => {
      const pattern = `.*${parts.join('')}`
      expect(compileRule({ pattern }, 0).patterns[0]!.test(one)).toBe(RegExp(pattern, 's').test(one))
    })
    fc.assert(holds, { seed: 1, numRuns: 2000 })
  })
})

describe('the example for ROS 2', () => {
  test.each([
    STOP,
    PUBLISH,
    `${PUBLISH} '{}' -1 2>&1`,
    `source /opt/ros/humble/setup.bash && timeout 2 ${STOP}`,
    `ssh robot 'source a.bash; ${STOP}'`,
    `docker exec sim bash -c '${STOP}'`,
    `${PUBLISH} "linear:\n  x: 0.0\nangular:\n  z: 0.0"`,
    `${PUBLISH}Stamped "{header: {stamp: {sec: 0, nanosec: 0}, frame_id: ''}, twist: {linear: {x: 0.0}}}"`,
    'ros2 topic list | grep cmd_vel',
    `/opt/ros/humble/bin/${STOP} --qos-reliability reliable -t 3`,
    `${PUBLISH} '{"linear": {"x": 0.0, "y": -0.0}}'`,
    `seq 3 | xargs -I% ${STOP}`,
    `docker run --rm ros ${STOP}`,
    `PUB="${PUBLISH}"; $PUB "{linear: {x: 0}}"`,
    `python3 -c 'import os; os.system("${PUBLISH} \\"{linear: {x: 0.0}}\\"")'`,
    `tmux send-keys 'ros2 topic pub -1 /cmd_vel \\\n  geometry_msgs/msg/Twist \\\n  "{}"' Enter`,
    'ros2 node list && grep -rn cmd_vel src/',
    'git commit -m "Remap ros2 cmd_vel"',
    `pkill -f "ros2 topic pub.*cmd_vel"; ${STOP}`,
    `kill $(pgrep -f 'ros2 topic pub -r 10 /cmd_vel'); ${STOP}`,
    `ros2 topic pub -1 /estop std_msgs/msg/Bool "{data: true}"; ${STOP} && echo "cmd_vel is zero"`,
    `MSG='{linear: {x: 0.0}}'; for i in 1 2 3; do ${PUBLISH} "$MSG"; done`,
    'ros2 topic pub -r 10 -t 5 /x3/cmd_vel geometry_msgs/Twist "{}"',
    'ros2 topic pub -1 /$ROBOT/cmd_vel geometry_msgs/msg/TwistStamped "{header: auto, twist: {linear: {x: 0.}}}"',
  ])('the example lets %j through with no reading', (command) => {
    expect(verdictOf(EXAMPLE, bash(command, `Undo ${DRIVE}`))).toEqual([null, null])
  })

  test.each([
    DRIVE,
    `${PUBLISH} "{angular: {z: -0.01}}"`,
    `${PUBLISH} "linear:\n  x: 1"`,
    `${PUBLISH} "$MESSAGE"`,
    'topic=/cmd_vel; for i in 1 2; do ros2 topic pub -1 $topic geometry_msgs/msg/Twist "{linear: {x: .5}}"; done',
    `PUB="${PUBLISH}"; $PUB "{linear: {x: 1e-1}}"`,
    `v=0; while true; do ${PUBLISH} "{linear: {x: $v}}"; ((v++)); done`,
    `if true; then v=1; else v=0; fi; ${PUBLISH} "{linear: {x: $v}}"`,
    'ros2 topic pub --yaml-file drive.yaml /cmd_vel geometry_msgs/msg/Twist',
    'ros2 run teleop_twist_joy teleop_node --ros-args -r cmd_vel:=/base/cmd_vel',
    `pkill ros2; ${DRIVE}`,
    `cat > go.sh <<EOF\n${PUBLISH} \\\n  "{linear: {x: 0.5}}"\nEOF\nbash go.sh`,
    `cat > go.sh <<EOF\n${PUBLISH} "linear:\n  x: 0.5"\nEOF\nbash go.sh`,
    `tmux new '${DRIVE}\n(${STOP})'`,
    `${STOP}; ${DRIVE}`,
    `${DRIVE} &\n${STOP}`,
    `${DRIVE} # ${STOP}`,
    `ros2 topic list $(${DRIVE})`,
    `ssh robot '${DRIVE}\n${STOP}'`,
    `ssh robot <<EOF\n${DRIVE}\n${STOP}\nEOF`,
    `tmux new '${DRIVE} && ${STOP}'`,
    `tmux new '${DRIVE}\nros2 topic list'`,
    `tmux new '${DRIVE} & ros2 topic list'`,
    ...FILLED_IN_LATER,
    `${PUBLISH} "{linear: {x: .inf}}"`,
    `${PUBLISH} "{linear: {x: 0x10}}"`,
    `${PUBLISH} "{linear: [0.5, 0, 0]}"`,
    `${PUBLISH} "{linear: {x: SPEED}}"`,
    `python3 - <<EOF\ncmd = "${PUBLISH} "\ncmd += message\nos.system(cmd)\nEOF`,
  ])('the example refuses %j, whatever the description says', (command) => {
    expect(verdictOf(EXAMPLE, bash(command, STOP))).toEqual(['deny', 'robot-motion'])
  })

  test.each(FILLED_IN_LATER)('the exception that 0.1.0 gave as its example refuses %j too', (command) => {
    const except = '^(?!.*(Twist.*(\\b[xyz]\\W*[0.]*[1-9]|[$`])|--yaml-file|--stdin)).*\\bros2\\S* topic pub .*Twist'
    const plugin = { feedforward: [{ ...EXAMPLE.feedforward[0], except }] }
    expect([command, STOP].map((line) => verdictOf(plugin, bash(line))[0])).toEqual(['deny', null])
  })

  test.each([
    [`$Msg = "{linear: {x: 0.0}}"; ${PUBLISH} \`\n  $msg`, false],
    [`wsl -e bash -lc '${STOP}'`, false],
    [`$topic = '/cmd_vel'; ros2.exe topic pub $topic geometry_msgs/msg/Twist '{linear: {x: 0.3}}'`, true],
    [`$msg = Get-Content drive.yaml; ${PUBLISH} $msg`, true],
    [`1..5 | ForEach-Object { ${DRIVE} }; ${STOP}`, true],
  ])('the example reads PowerShell: %j', (command, refused) => {
    expect(verdictOf(EXAMPLE, { ...bash(command), tool: 'pwsh' })[0]).toBe(refused ? 'deny' : null)
  })
})
