export interface Lease<Item> {
  /** The item for `key`, made if nobody holds one. Asking for another key lets go of the last. */
  get(key: string, create: () => Item): Item
  release(): void
}

/** Things that are shared, such as connections. Each is closed when its last holder lets go. */
export function createPool<Item extends { close(): void }>(): () => Lease<Item> {
  const entries = new Map<string, { key: string; item: Item; holders: number }>()
  return () => {
    let held: ReturnType<typeof entries.get>
    function release() {
      if (held && --held.holders === 0) {
        entries.delete(held.key)
        held.item.close()
      }
      held = undefined
    }
    return {
      release,
      get(key, create) {
        if (held?.key === key) return held.item
        release()
        held = entries.get(key) ?? { key, item: create(), holders: 0 }
        held.holders++
        entries.set(key, held)
        return held.item
      },
    }
  }
}
