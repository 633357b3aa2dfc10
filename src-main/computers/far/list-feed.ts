import { MAX_LIST_CHARS, MAX_ROWS } from '#shared/wire/relay'
import type { ListChange, ListName } from '#shared/wire/relay'
import type { Rows } from '#shared/wire/relay-rows'

interface Policy<Row> {
  /** What must be told at once. The rest of a row drifts, and waits until someone looks. */
  gist(row: Row): unknown
  /** These are kept when not all fit. */
  matters(row: Row): boolean
}

const POLICIES: { [List in ListName]: Policy<Rows[List]> } = {
  requests: { gist: (row) => row, matters: ({ ending }) => !ending },
  // The words follow the readings. A message that is asked for takes them as they then are.
  alerts: { gist: ({ title: _title, lines: _lines, ...rest }) => rest, matters: ({ isOver, ask }) => !isOver || !!ask },
  devices: { gist: (row) => row, matters: ({ state }) => state !== 'idle' },
  sessions: {
    gist: (row) => [
      row.status,
      row.title,
      row.stopped,
      row.pausedBy,
      row.stuckOn,
      row.yourTurn,
      row.ending,
      row.lastMessage,
      row.waiting,
      row.waitingFor,
      row.status === 'background' && row.inFlight.length,
    ],
    matters: ({ status }) => status !== 'ended',
  },
  checks: {
    gist: (row) => [row.id, row.state, row.cause, row.faults, row.unstable, row.question, row.target],
    matters: ({ state }) => state === 'failing' || state === 'unknown',
  },
}

const keyOf = (row: Rows[ListName]) => ('key' in row ? row.key : row.id)

/** What one reader has been sent of one list. */
export class ListFeed<List extends ListName> {
  private sent = new Map<string, string>()
  private order: string | undefined
  private gist: string | undefined

  constructor(private readonly list: List) {}

  /** What has changed since the last call that gave something. Without `withDrift`, only if it matters at once. */
  next(all: Rows[List][], withDrift: boolean): ListChange | undefined {
    const policy: Policy<Rows[List]> = POLICIES[this.list]
    const gist = all
      .map((row) => JSON.stringify([keyOf(row), policy.gist(row)]))
      .sort()
      .join()
    if (gist === this.gist && !withDrift) return undefined

    const fitting = new Map<string, string>()
    let room = MAX_LIST_CHARS
    for (const row of all.toSorted((a, b) => Number(policy.matters(b)) - Number(policy.matters(a)))) {
      if (fitting.size === MAX_ROWS[this.list]) break
      const json = JSON.stringify(row)
      if (json.length > room) continue
      room -= json.length
      fitting.set(keyOf(row), json)
    }
    const shown = all.filter((row) => fitting.has(keyOf(row)))
    const [keys, omitted] = [shown.map(keyOf), all.length - shown.length]
    const changed = shown.filter((row) => fitting.get(keyOf(row)) !== this.sent.get(keyOf(row)))
    const order = JSON.stringify([keys, omitted])
    const isSame = changed.length === 0 && order === this.order
    Object.assign(this, { sent: fitting, order, gist })
    return isSame ? undefined : { keys, omitted, rows: changed.map((row) => [keyOf(row), row]) }
  }
}
