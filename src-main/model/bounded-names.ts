/** Where names past a limit are counted. */
const OTHER = '(other)'

/** Names come from the agent, so every table that is keyed by them has a limit. */
export const boundedName = (table: { has(name: string): boolean; size: number }, name: string, limit: number): string =>
  table.size < limit || table.has(name) ? name : OTHER

/** The value at `key`, made on first use. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key)
  if (value === undefined) map.set(key, (value = create()))
  return value
}
