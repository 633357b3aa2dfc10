import { expect, test } from 'vitest'
import { wholePlugin } from '../testing/whole-plugin'

const ARM = {
  id: 'arm',
  programs: ['armctl'],
  unless: ['robot', 'battery'],
  except: ['^armctl (stop|status)$', String.raw`^\./park\.sh$`, String.raw`^armctl log \d+$`],
  stop: { kind: 'ssh', host: 'pi@robot.local', command: 'armctl stop --token=s3cr3t-value' },
}
const OVEN = { id: 'oven', pattern: 'heat', unless: 'oven', stop: { kind: 'http', url: 'http://oven.local/off?key=k' } }
const EXITS = String.raw`Always allowed: "armctl stop", "armctl status", "./park.sh", calls matching "^armctl log \\d+$". Belfry stops the device with "armctl stop --token=***" on pi@robot.local.`

test.each(['en', 'zh-CN'])('the six tools take 1,500 bytes of a request at most, in %s', async (language) => {
  const { tools } = await wholePlugin({ language })
  const sent = [...tools.values()].map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
  expect(Object.fromEntries(sent.map(({ function: f }) => [f.name, Object.keys(f.parameters.properties)]))).toEqual({
    runtime_env: ['refresh'],
    status_check: ['id', 'refresh', 'waitMinutes'],
    cybernetics_snap: ['mode'],
    cybernetics_status: ['n'],
    cybernetics_check: ['goal', 'requiredTools', 'requiredChecks'],
    cybernetics_sandbox_mode: ['mode'],
  })
  expect(Buffer.byteLength(JSON.stringify(sent))).toBeLessThanOrEqual(1500)
})

test('the first report names each interlock, and a change is told', async () => {
  const { firstReport, step, configure } = await wholePlugin({ feedforward: [ARM, { pattern: 'make' }, OVEN] })
  expect(firstReport.split('\n').slice(-2)).toEqual([
    `Interlock arm guards armctl, and needs ok from robot, battery. ${EXITS}`,
    'Interlock oven guards calls matching "heat", and needs ok from oven. Belfry stops the device over HTTP.',
  ])
  expect((await step()) ?? '').not.toContain('Interlock')
  configure({ feedforward: Array.from({ length: 200 }, (_, index) => ({ ...ARM, id: `arm-${index}` })) })
  expect(await step()).toMatch(/^[^]{2000,3300}\n\d+ more interlocks not shown/)
  configure({})
  expect(await step()).toContain('No interlock is in force now')
})

test('a refusal gives the reading, the stop and the wait, unless waiting is of no use', async () => {
  const { send, run } = await wholePlugin({ feedforward: [ARM] })
  const refusal = () => run('bash', { command: 'armctl move' })
  await send('robot', 'failing', { reasons: ['battery 5 < 20'], data: { battery: 5 } })
  expect(await refusal()).not.toContain('waitMinutes')
  await send('battery', 'ok')
  expect(await refusal()).toMatch(/^Not run: .*"battery 5 < 20"\. Last reading: battery=5\. Always.* waitMinutes/)
  expect(await refusal()).toContain(EXITS)
})

test('all of it is in Chinese too', async () => {
  const { firstReport, send, run } = await wholePlugin({ language: 'zh-CN', feedforward: [ARM] })
  for (const id of ['robot', 'battery']) await send(id, 'failing')
  expect(firstReport).toContain('联锁 arm 保护 armctl，要求 robot，battery 正常。始终允许："armctl stop"')
  expect(await run('bash', { command: 'armctl move' })).toMatch(/^未执行：.*停止设备。要等它解除.*waitMinutes/)
  expect(await run('cybernetics_snap', {})).toMatch(/^建议：联锁 "arm" 未解除。/)
})

test.each(['cybernetics_snap', 'cybernetics_status'])('%s leads with what to do', async (tool) => {
  const { send, run, start, agent } = await wholePlugin({ feedforward: [OVEN] })
  const lead = async () => (await run(tool, {})).split('\n')[0]
  await send('oven', 'ok')
  expect(await lead()).toMatch(/^What to do: Carry on/)
  const error = { message: 'no such file', info: { code: 'FS_NOT_FOUND' } }
  await start('read', { file_path: 'a.txt' }, { agent }).finish({ isError: true, error })
  expect(await lead()).toMatch(/^What to do: Confirm that the path.* The last failure was read "a.txt"\./)
  await send('oven', 'failing')
  expect(await lead()).toMatch(/Interlock "oven" is shut\. Check "oven" must be ok.*waitMinutes/)
})
