import { stat, unlink } from 'node:fs/promises'
import { listSpools, rangeOf, spoolFile, spoolLines } from '#shared/node/spool'
import type { SpoolHeader } from '#shared/node/spool-header'
import { ownerState } from '#shared/node/spool-owner'
import { DEAD_SPOOLS, DEAD_SPOOLS_BYTES } from '#shared/wire/link-limits'
import { ifPossible } from '../contain'

/** Keeps the work of one start short. Each start adds one spool and may remove several. */
const MAX_REMOVALS = 8
const DROP_COUNT = /"type":"dropped","at":\d+,"count":(\d+)/g

/** How many events a spool stands for, with those that it had counted as dropped. */
async function eventsIn(file: string): Promise<number> {
  let events = 0
  for await (const line of spoolLines(file)) {
    const range = rangeOf(line)
    if (range) events += range.last - range.first + 1
    for (const [, count] of line.matchAll(DROP_COUNT)) events += Number(count) - 1
  }
  return events
}

/** The header's schema would add to every start, and a header that does not parse has no owner either way. */
async function mayBeInUse(file: string): Promise<boolean> {
  for await (const line of spoolLines(file)) {
    const { instance, birth }: Partial<SpoolHeader> = ifPossible(() => JSON.parse(line)) ?? {}
    return instance !== undefined && ownerState(instance.pid, birth) !== 'dead'
  }
  return false
}

/** Removes the oldest spools of ended instances that pass the bound. Calls back with the number of events in each. */
export async function trimDeadSpools(
  folder: string,
  onDropped: (count: number) => void,
  limits = { files: DEAD_SPOOLS, bytes: DEAD_SPOOLS_BYTES },
): Promise<void> {
  const files = (await listSpools(folder)).map((instance) => spoolFile(folder, instance))
  const found = await Promise.all(
    files.map((file) =>
      stat(file).then(
        ({ size, mtimeMs }) => [{ file, size, mtimeMs }],
        () => [],
      ),
    ),
  )
  const spools = found.flat().sort((a, b) => a.mtimeMs - b.mtimeMs)
  let bytes = spools.reduce((sum, { size }) => sum + size, 0)
  let removed = 0
  for (const { file, size } of spools) {
    if (removed >= MAX_REMOVALS || (spools.length - removed <= limits.files && bytes <= limits.bytes)) return
    if (await mayBeInUse(file)) continue
    const events = await eventsIn(file)
    // When two instances race, the one that removes the file counts it.
    await unlink(file)
    onDropped(events)
    bytes -= size
    removed++
  }
}
