import { existsSync } from 'node:fs'
import { END_LINE, rangeOf, spoolLines } from '#shared/node/spool'
import type { EventBatch } from '#shared/wire/events'
import { eventsFrameSchema } from '#shared/wire/link'
import type { Spool, SpooledBatch } from '../../model/spool'
import { parseBatch, parseFrame } from './frames'

/** A full batch would hold the main thread for tens of milliseconds while its code is still cold, just after a start. */
const PIECE_EVENTS = 200

function* piecesOf({ first, events }: { first: number; events: unknown[] }): Generator<EventBatch> {
  for (let from = 0; from < events.length; from += PIECE_EVENTS)
    yield parseBatch({ first: first + from, events: events.slice(from, from + PIECE_EVENTS) })
}

export class SpoolReader implements Spool {
  /** Its plugin has been removed from a DSH that runs on. */
  ended = false
  private found = false

  constructor(readonly file: string) {}

  exists(): boolean {
    return (this.found ||= existsSync(this.file))
  }

  async *read(after: number, final: boolean): AsyncIterable<SpooledBatch> {
    let torn = 0
    for await (const line of spoolLines(this.file)) {
      this.ended = line === END_LINE
      const range = rangeOf(line)
      if (!range || range.last <= after) continue
      // A power cut can leave zeros where the next line was to go.
      const frame = parseFrame(eventsFrameSchema, line.split('\0', 1)[0]!)
      if (frame) for (const piece of piecesOf(frame)) yield { ...piece, afterTorn: torn > 0 }
      else torn = range.last
    }
    if (final && torn) yield { first: torn + 1, events: [], afterTorn: true }
  }
}
