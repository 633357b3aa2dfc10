import * as z from 'zod/mini'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { LISTS, MAX_LIST_CHARS, MAX_ROWS } from '#shared/wire/relay'
import type { FarFrame, ListChange, ListName } from '#shared/wire/relay'
import { rowSchemas, summarySchema } from '#shared/wire/relay-rows'
import type { Rows, SharedSummary } from '#shared/wire/relay-rows'
import { Garbled } from '../lines'
import { FarClock } from './far-clock'

/** `row` is absent for one that could not be read. */
type Entry = { chars: number; row?: Rows[ListName] }
type AsLost = { [List in ListName]: (row: Rows[List], id: string, language: Language) => Partial<Rows[List]> }

/** What was not read is not ok, and cannot be answered. */
const AS_LOST: AsLost = {
  requests: ({ ending }, id, language) =>
    ending ? {} : { options: [], cannotAllow: computerMessages[language].cannotAnswer(id) },
  alerts: () => ({ ask: null }),
  devices: () => ({ state: 'unknown' }),
  sessions: ({ status }) =>
    status === 'ended' || status === 'lost'
      ? {}
      : { status: 'unknown', inFlight: [], delegate: null, waiting: null, waitingFor: null, turnStartedAt: null },
  checks: ({ state, expectations }, id, language) =>
    state === 'disabled'
      ? {}
      : {
          state: 'unknown',
          cause: 'stale',
          running: false,
          question: undefined,
          reasons: [computerMessages[language].lost(id)],
          expectations: expectations.map((expectation) => ({ ...expectation, ok: null })),
        },
}

/** What one computer has said of itself over one connection. */
export class Mirror {
  readonly clock = new FarClock()
  summary: SharedSummary | undefined
  private readonly lists = new Map<ListName, { entries: Map<string, Entry>; omitted: number }>()

  constructor(private readonly computer: string) {}

  get isWhole(): boolean {
    return this.summary !== undefined && this.lists.size === LISTS.length
  }

  /** How many rows it has that are not here. */
  get leftOut(): number {
    const unread = (entries: Map<string, Entry>) => [...entries.values()].filter(({ row }) => !row).length
    return [...this.lists.values()].reduce((sum, { entries, omitted }) => sum + omitted + unread(entries), 0)
  }

  /** Returns the lists that have changed. Throws `Garbled`. */
  take({ lists, summary }: Extract<FarFrame, { type: 'view' }>): ListName[] {
    const named = LISTS.filter((list) => lists[list])
    for (const list of named) this.change(list, lists[list]!)
    if (summary === undefined) return named
    const parsed = z.safeParse(summarySchema, summary)
    if (!parsed.success) throw new Garbled('The summary is malformed')
    this.summary = parsed.data
    return named
  }

  /** With `lostIn`, as rows of a lost computer, in that language. */
  rows<List extends ListName>(list: List, lostIn?: Language): Rows[List][] {
    const { computer } = this
    return [...(this.lists.get(list)?.entries.values() ?? [])].flatMap(({ row }) => {
      if (!row) return []
      const here = { ...this.clock.toHere(row as Rows[List]), computer }
      return lostIn ? { ...here, ...AS_LOST[list](here, computer, lostIn), lost: true } : here
    })
  }

  private change(list: ListName, { keys, rows, omitted }: ListChange) {
    if (Math.max(keys.length, rows.length) > MAX_ROWS[list]) throw new Garbled(`Too many ${list}`)
    const fresh = new Map(rows)
    const before = this.lists.get(list)?.entries
    const entries = new Map<string, Entry>()
    let room = MAX_LIST_CHARS
    for (const key of new Set(keys)) {
      const entry = fresh.has(key) ? this.read(list, key, fresh.get(key)) : before?.get(key)
      if (!entry) throw new Garbled(`A row of ${list} was never sent`)
      if ((room -= entry.chars) < 0) throw new Garbled(`The ${list} are too large`)
      entries.set(key, entry)
    }
    this.lists.set(list, { entries, omitted })
  }

  private read(list: ListName, key: string, sent: unknown): Entry {
    const row = z.safeParse(rowSchemas[list] as z.ZodMiniType<Rows[ListName]>, sent).data
    const isItself = row && ('key' in row ? row.key : row.id) === key
    // The name that it gives itself could be that of another computer.
    if (isItself && 'place' in row && row.place) row.place.computer = this.computer
    return { chars: JSON.stringify(sent ?? null).length, row: isItself ? row : undefined }
  }
}
