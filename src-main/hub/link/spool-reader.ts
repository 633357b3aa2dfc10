import { existsSync } from 'node:fs'
import { END_LINE, rangeOf, spoolLines } from '#shared/node/spool'
import { eventsFrameSchema } from '#shared/wire/link'
import type { Spool, SpooledBatch } from '../../model/spool'
import { parseBatch, parseFrame } from './frames'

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
      if (frame) yield { ...parseBatch(frame), afterTorn: torn > 0 }
      else torn = range.last
    }
    if (final && torn) yield { first: torn + 1, events: [], afterTorn: true }
  }
}
