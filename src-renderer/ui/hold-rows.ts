export interface HeldRow<Row> {
  key: string
  row: Row
  /** It has left the list, and stays only so that nothing moves under the pointer. */
  isGone: boolean
}

export interface Hold {
  /** How many rows, from the top, keep their places. */
  pinned: number
  /** New rows wait, since they would push down a button that the pointer is on. */
  isClosed: boolean
}

/** The rows to show: those that are pinned as they stood, with their latest content, and then the rest in their order. */
export function holdRows<Row>(
  shown: HeldRow<Row>[],
  wanted: HeldRow<Row>[],
  { pinned, isClosed }: Hold,
): HeldRow<Row>[] {
  const rest = new Map(wanted.map((entry) => [entry.key, entry]))
  const kept = shown.slice(0, pinned).map((entry) => rest.get(entry.key) ?? { ...entry, isGone: true })
  for (const { key } of kept) rest.delete(key)
  return isClosed ? kept : [...kept, ...rest.values()]
}
