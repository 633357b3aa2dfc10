import { expect, test } from 'vitest'
import { metricsRoute } from '.'
import { call, checkResult, openRig, times } from '../activity/testing/rig'

test('labels are bounded and escaped, counters outlive a reset, and a missing value is absent', async () => {
  const { context, activity, send, ask } = await openRig()
  let statuses = [
    checkResult('robot', { data: { battery: 12, gone: null } }),
    checkResult('old', { state: 'unknown', cause: 'stale', data: { battery: 90 } }),
    checkResult('planted', { state: 'unknown', cause: 'untrusted' }),
  ]
  const route = metricsRoute(context, { activity, checks: { statuses: () => statuses }, alerts: { open: () => [] } })
  const scrape = async (start: string) =>
    (await route({ method: 'GET', path: '', body: undefined })).body
      .split('\n')
      .filter((line) => line.startsWith(`belfry_${start}`))

  await send([call({ tool: 'a"\\\nb', latencyMs: 2000 }), ...times(500, (index) => call({ tool: `t${index}` }))])
  await ask('activity.reset', {})
  const tools = await scrape('tool_calls_total')
  expect(tools).toHaveLength(201)
  expect(tools).toContain('belfry_tool_calls_total{tool="a\\"\\\\\\nb"} 1')
  expect(await scrape('calls_total{outcome="ok"}')).toEqual(['belfry_calls_total{outcome="ok"} 501'])
  expect(await scrape('call_duration_seconds_bucket{le="1"}')).toEqual([
    'belfry_call_duration_seconds_bucket{le="1"} 500',
  ])
  expect(await scrape('check_value')).toEqual(['belfry_check_value{check="robot",kind="http",field="battery"} 12'])
  expect([(await scrape('check_state')).length, await scrape('dsh_'), await scrape('cost')]).toEqual([8, [], []])

  const seen = new Set<string>()
  for (let round = 0; round < 100; round++) {
    statuses = [checkResult('robot', { data: { [`job-${round}`]: 1 } })]
    for (const line of await scrape('check_value')) seen.add(line)
  }
  expect(seen.size).toBe(63)
})
