import { join } from 'node:path'
import { expect, test } from '../support/test'

test('belfry check reports with no app, by exit code, JSON and safe text', async ({ belfry, httpServer, scratch }) => {
  const robot = await httpServer(() => ({ battery: 12, note: '\u001b]0;title\u0007\u009b' }))
  const file = join(scratch.workspace, 'robot.json')
  const checks = [
    { id: 'up', kind: 'http', url: robot.url },
    { id: 'battery', kind: 'http', url: robot.url, expect: { battery: { min: 20 } } },
    { id: 'off', kind: 'tcp', host: '127.0.0.1', port: Number(new URL(robot.url).port), enabled: false },
  ]
  const check = async (...args: string[]) => {
    const { code, stdout } = await belfry.cli(['check', '--json', ...args])
    return { code, ...JSON.parse(stdout) }
  }

  await scratch.write(file, checks)
  expect(await check(file)).toMatchObject({
    code: 1,
    healthy: false,
    problems: [],
    checks: [
      { id: 'up', kind: 'http', state: 'ok', observedAt: expect.stringMatching(/^\d{4}-.*Z$/), data: { battery: 12 } },
      { id: 'battery', state: 'failing', reasons: ['battery 12% is below 20%'] },
      { id: 'off', state: 'disabled', observedAt: null },
    ],
  })
  expect(await check(file, '--id', 'up')).toMatchObject({ code: 0, healthy: true, checks: [{ id: 'up' }] })
  expect(await check(file, '--id', 'batery')).toMatchObject({
    code: 2,
    problems: [expect.stringContaining('"battery"')],
  })
  expect(await check('missing.json')).toMatchObject({ code: 2, healthy: false, checks: [] })
  expect((await check()).checks).toMatchObject([{ id: 'hardware', data: { cpu: {}, memory: {} } }])

  await scratch.write(file, `[\n${JSON.stringify(checks[0])},\n{ "kind": "htp" }\n]`)
  const { code, stdout, stderr } = await belfry.cli(['check', file])
  expect(code).toBe(2)
  expect(stdout).toMatch(/^ok +up .*battery=12/)
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
  expect(stderr).toMatch(/robot.json:3: .*did you mean "http"/)
})
