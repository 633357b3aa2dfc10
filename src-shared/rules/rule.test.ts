import { expect, test } from 'vitest'
import { thisMachine } from '../node/this-machine'
import { compileRule } from './rule'
import { judge } from './verdict'

const interlock = (pattern, except = '^armctl stop$') => ({ pattern, except, unless: 'robot' })

test.each([
  [interlock('/armctl/'), ['armctl move', '/opt/armctl/run'], ['armctl stop', 'ARMCTL move']],
  [interlock('/armctl/i'), ['armctl move', 'ArmCtl move'], ['armctl stop', 'ls']],
  [interlock('/armctl|gripper/g', '/armctl stop/'), ['armctl move', 'gripper open'], ['armctl stop']],
  [interlock('/dev/'), ['echo 1 > /dev/ttyUSB0'], ['npm run dev']],
  [interlock('/opt/arm/'), ['/opt/arm/run'], ['ls opt/arm']],
  [interlock('[/]armctl/'), ['/opt/armctl/run'], ['armctl move']],
  [{ pattern: '/secrets/', action: 'deny' }, ['cat /a/secrets/b'], ['echo secrets']],
])('a pattern between slashes: %j', (rule, refused, free) => {
  const policy = { rules: [compileRule(rule, 0)], builtIn: false }
  const refuses = (command) =>
    judge(policy, { tool: 'bash', args: { command }, folder: '/w' }, { readings: [] }, thisMachine()).action === 'deny'
  expect([...refused, ...free].filter(refuses)).toEqual(refused)
})
