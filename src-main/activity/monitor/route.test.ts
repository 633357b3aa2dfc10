import { expect, test } from 'vitest'
import { call, openRig, session, setClock, times, usage } from '../testing/rig'
import { monitorRoute } from './route'

async function openRoutes() {
  const rig = await openRig()
  const route = monitorRoute(rig.context, rig.activity)
  async function request(method: string, path: string, body?: unknown) {
    const reply = await route({ method, path, body })
    return { status: reply.status, ...JSON.parse(reply.body) }
  }
  return { ...rig, request }
}

test('the snapshot has the documented shape, with each call counted once', async () => {
  const now = setClock('2026-11-04T12:00:00Z')
  const { send, request } = await openRoutes()
  await send([
    session('s', { sandboxMode: 'read-only' }),
    ...times(598, (index) => call({ at: now - (index + 1) * 1000 })),
    call({ outcome: 'failed', code: 'exit-1', error: 'cancel.ts not found' }),
    call({ outcome: 'blocked', code: 'denied', latencyMs: undefined }),
    { type: 'call-start', at: now - 40, call: 1, tool: 'read', summary: '' },
    usage('s', { input: 10, output: 5, cacheRead: 2, cacheWrite: 3 }),
  ])
  const snapshot = await request('GET', '/snapshot')
  expect(snapshot).toMatchObject({
    ok: true,
    ts: now,
    mode: 'read-only',
    workspaceRoot: '/home/me/robot',
    opsPerMin: 60,
    errorRate: 0.2,
    config: { windowSec: 600, refreshMs: 1500, maxEvents: 40 },
    totals: { attempts: 601, allowed: 600, results: 600, errors: 1, denied: 1, cancelled: 0, dropped: 1, execMs: 2995 },
    latency: { avg: 5, p50: 5, p95: 5, max: 5 },
    loss: { rate: 0.2, dropped: 1, blocked: 1, attempts: 601 },
    tokens: { input: 15, output: 5, total: 20 },
    bytes: { in: 6000, out: 12_000, perSec: 30 },
    inflight: [{ name: 'read', ms: 40 }],
    tools: [{ name: 'bash', calls: 600, errors: 1, blocked: 1, avgMs: 5, bytes: 18_000 }],
    errorCodes: [{ code: 'exit-1', count: 1 }],
    blockCodes: [{ code: 'denied', count: 1 }],
  })
  expect([snapshot.series.length, snapshot.events.length, snapshot.catalog.length]).toEqual([600, 30, 14])
  expect(snapshot.series.at(-1)).toEqual({ t: now, ops: 2, errors: 1, dropped: 1, tokens: 20, bytes: 60, avgMs: 5 })
  expect(snapshot.events[1]).toEqual({
    t: now,
    kind: 'error',
    name: 'bash',
    ms: 5,
    status: 'exit-1',
    detail: 'cancel.ts not found',
  })
  expect(await request('GET', '')).toEqual(snapshot)

  setClock(now + 1000)
  expect(await request('POST', '/reset')).toEqual({ status: 200, ok: true, resetAt: now + 1000 })
  const after = await request('GET', '/')
  expect(after).toMatchObject({ totals: { results: 0 }, tools: [], events: [], opsPerMin: 0, uptimeMs: 0 })
  expect(after.series.filter(({ ops }: any) => ops)).toEqual([])
})

test('options are clamped and kept, and nothing else can be set', async () => {
  const { request, close, home } = await openRoutes()
  const body = { enabled: ['ops', 'nope', 'cpu', 'ops'], refreshMs: 1, windowSec: 'soon', port: 1 }
  expect((await request('POST', '/config', body)).config).toEqual({
    enabled: ['ops', 'cpu'],
    refreshMs: 500,
    windowSec: 600,
  })
  expect(await request('GET', '/health')).toMatchObject({ status: 200, ok: true })
  expect(await request('GET', '/reset')).toMatchObject({ status: 404, ok: false })
  await close()
  const { ask, context } = await openRig(home)
  expect(await ask('activity.options', {})).toEqual({ enabled: ['ops', 'cpu'], refreshMs: 500, windowSec: 900 })
  expect(context.settings.current.port).not.toBe(1)
})
