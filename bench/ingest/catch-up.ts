import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { instanceIdOf } from '#shared/node/instance-id'
import { homePaths } from '#shared/node/paths'
import { batchLine, END_LINE, spoolFile } from '#shared/node/spool'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import { MAX_BATCH_EVENTS } from '#shared/wire/link-limits'
import { createBelfry } from '../../e2e/support/belfry'
import { withScratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { serveProbed } from '../history/probed'
import { createTraffic } from '../history/traffic'
import type { Result } from '../support/table'
import { usageDuring } from '../support/usage'
import { stallRows } from './stall'

const SPOOLS = 2
/** About 50 MB, which is near the limit of one spool. */
const BATCHES = 240

/** As a plugin leaves it when no app ran, in the largest batches. */
function writeSpool(folder: string, number: number) {
  const traffic = createTraffic(number + 1)
  const [session, startedAt] = [`session-${number}`, Date.now() - 1_800_000]
  const instance = { id: instanceIdOf(randomUUID()), pid: process.pid, startedAt, pluginVersion: VERSION }
  const batches = Array.from({ length: BATCHES }, (_, batch) => {
    const first = batch * MAX_BATCH_EVENTS
    const calls = Array.from({ length: MAX_BATCH_EVENTS }, (_, at) => traffic.call(session, startedAt + first + at))
    return batchLine(2 + first, calls.length, JSON.stringify(calls))
  })
  const lines = [
    JSON.stringify({ type: 'spool', protocol: PROTOCOL_VERSION, instance }),
    batchLine(1, 1, JSON.stringify([traffic.session(session, startedAt)])),
    ...batches,
    END_LINE,
  ]
  writeFileSync(spoolFile(folder, instance.id), lines.join('\n'))
}

/** An app that has just started finds large spools. They appear once it listens, so that loading its code is not counted. */
export const catchUpRows = () =>
  withScratch(async (scratch): Promise<Result[]> => {
    const belfry = createBelfry(scratch)
    const [prepared, { spool }] = [join(scratch.home, 'spools'), homePaths(belfry.home)]
    mkdirSync(prepared)
    for (let number = 0; number < SPOOLS; number++) writeSpool(prepared, number)
    const { server, longestStall } = await serveProbed(belfry)
    await longestStall()
    const usage = await usageDuring(server.pid, () => {
      mkdirSync(spool, { recursive: true })
      for (const name of readdirSync(prepared)) renameSync(join(prepared, name), join(spool, name))
      return waitFor('the spools to be stored', () => readdirSync(spool).length === 0, 300_000)
    })
    const stall = await longestStall()
    await belfry.restart('SIGKILL')
    const { calls: stored } = await belfry.api('activity.board', { range: { spanMs: 3_600_000 } })
    const spooled = SPOOLS * BATCHES * MAX_BATCH_EVENTS
    return [
      { name: `Calls stored a second, from spools of ${spooled}`, value: (stored * 1000) / usage.wallMs },
      { name: 'Spooled calls lost or doubled', value: Math.abs(spooled - stored), target: { atMost: 0 } },
      ...stallRows('Longest stall of the main thread while catching up', stall),
    ]
  })
