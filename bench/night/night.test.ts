import { expect, it } from 'vitest'
import { MINUTE, SECOND } from '#shared/time'
import { replayBaseline } from './baseline'
import { judge, replayBelfry } from './replay'
import { nightOf } from './scenario'

const night = nightOf(1)

it('passes the shipped engine, and counts what is missed or late', { timeout: 120_000 }, () => {
  const heard = replayBelfry(night)
  expect(judge(night, heard)).toEqual({ missed: 0, late: 0 })
  expect(judge(night, { ...heard, agentToldAt: { stuck: night.agent.stuck.to } })).toEqual({ missed: 1, late: 1 })
})

it('has a baseline that waits 30 s for a group, and tells of its changes every 5 minutes', () => {
  const devices = ['a', 'b'].map((id) => ({ id, host: 'robot', intervalMs: SECOND, raiseAfter: 1 }))
  const down = (id: string, from: number) => ({
    failure: 'error' as const,
    hits: [id],
    spans: [{ from, to: 7 * MINUTE }],
  })
  const plot = { devices, incidents: [down('a', MINUTE), down('b', 2 * MINUTE)], sleeps: [], agent: {} as never }
  const { said, messages } = replayBaseline({ ...night, ...plot })
  expect([messages, ...new Set(said.map(({ at }) => at / SECOND))]).toEqual([3, 90, 390, 690])
})
