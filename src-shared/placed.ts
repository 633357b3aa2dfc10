import type { Whereabouts } from './api/whereabouts'
import { fullId } from './computer-ids'

/** The rows on the same computer as this one. Ids mean something only among those. */
export const beside = <Row extends Whereabouts>({ computer = null }: Whereabouts, rows: readonly Row[]): Row[] =>
  rows.filter((row) => (row.computer ?? null) === computer)

export const keyOf = ({ id, computer }: Whereabouts & { id: string }): string => fullId(id, computer)
