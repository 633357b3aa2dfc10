import { setTimeout as sleep } from 'node:timers/promises'
import { connectAsPlugin } from '../../e2e/history/link-client'
import { createBelfry } from '../../e2e/support/belfry'
import { launchBrowser, openDashboard } from '../../e2e/support/browser'
import { withScratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { serveProbed } from '../history/probed'
import { createTraffic } from '../history/traffic'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'
import { usageDuring } from '../support/usage'
import { stallRows } from './stall'

const CLIENTS = 20
const SECONDS = 30
const SETTLE_MS = 2000
const FRAME_MS = 100
/** A tenth above the target, since the time to store the last frames counts too. */
const CALLS_PER_FRAME = 110
const FRAMES = (SECONDS * 1000) / FRAME_MS

/** Plugins that send as fast as the target asks, with the dashboard open in a browser. */
export const liveRows = () =>
  withScratch(async (scratch): Promise<Result[]> => {
    const belfry = createBelfry(scratch)
    const { server, longestStall } = await serveProbed(belfry)
    const page = await openDashboard(scratch, await launchBrowser(scratch), belfry)
    const clients = await Promise.all(Array.from({ length: CLIENTS }, () => connectAsPlugin(belfry)))
    // Loading the page takes both cores, and is no part of keeping it open.
    await page.locator('.board').first().waitFor()
    await sleep(SETTLE_MS)
    const ackDelays: number[] = []

    async function replay(client: (typeof clients)[number], index: number) {
      const session = `session-${index}`
      const traffic = createTraffic(index + 1)
      const recorded = Array.from({ length: 50 }, () => [
        ...Array.from({ length: CALLS_PER_FRAME }, () => traffic.call(session, 0)),
        traffic.usage(session, 0),
      ])
      const unacknowledged: { last: number; sentAt: number }[] = []
      client.socket.on('message', () => {
        while (unacknowledged[0] && unacknowledged[0].last <= client.acknowledged)
          ackDelays.push(performance.now() - unacknowledged.shift()!.sentAt)
      })
      client.send(1, [traffic.session(session, Date.now())])
      let last = 1
      const start = performance.now() + (index * FRAME_MS) / CLIENTS
      for (let frame = 0; frame < FRAMES; frame++) {
        await sleep(start + frame * FRAME_MS - performance.now())
        const events = recorded[frame % recorded.length]!
        const now = Date.now()
        for (const event of events) event.at = now
        client.send(last + 1, events)
        unacknowledged.push({ last: (last += events.length), sentAt: performance.now() })
      }
      await waitFor('the last acknowledgement', () => client.acknowledged === last, 300_000)
    }

    await longestStall()
    const usage = await usageDuring(server.pid, () => Promise.all(clients.map(replay)))
    const stall = await longestStall()
    const sent = CLIENTS * FRAMES * CALLS_PER_FRAME
    // What counts is what is on disk after the worst kind of end.
    await belfry.restart('SIGKILL')
    const { calls: stored } = await belfry.api('activity.board', { range: { spanMs: 3_600_000 } })

    return [
      {
        name: `Calls stored a second, from ${CLIENTS} clients for ${SECONDS} s`,
        value: (stored * 1000) / usage.wallMs,
        baseline: { name: 'offered', value: sent / SECONDS },
        target: { atLeast: 20_000 },
      },
      { name: 'Calls lost or doubled', value: Math.abs(sent - stored), target: { atMost: 0 } },
      { name: 'CPU of the app for each call', value: (usage.cpuMs * 1000) / sent, unit: 'µs' },
      { name: 'From sending to acknowledgement, p95', value: summarize(ackDelays).p95, unit: 'ms' },
      ...stallRows('Longest stall of the main thread', stall),
      { name: 'Memory at the end', value: usage.pssMb, unit: 'MB' },
    ]
  })
