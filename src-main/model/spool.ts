import type { EventBatch, PluginEvent } from '#shared/wire/events'

export interface SpooledBatch extends EventBatch {
  /** A torn line shows that the events missing before it were due here. */
  afterTorn?: boolean
}

/** An instance's own copy of the events that it has not had acknowledged. */
export interface Spool {
  /** The sandbox keeps an agent from writing a spool, so an instance that has one is a real plugin. */
  exists(): boolean
  /** The batches that reach past that number. When `final`, nothing more will come, so a torn last line is a loss. */
  read(after: number, final: boolean): AsyncIterable<SpooledBatch>
}

/** What cannot be taken keeps its number and is counted, so that it never holds up the rest. */
export const dropped = (count: number, at: number): PluginEvent => ({ type: 'dropped', at, count })
