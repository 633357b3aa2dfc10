/** One rule, channel or check, as it was written. */
export interface Item {
  written: unknown
  /** What it is known by from one save to the next. */
  name: string
  isSound(): boolean
}

export interface Save {
  /** The file has a mistake, which may be why something is not in it. */
  hasMistakes: boolean
  /** The names that were in the file before Belfry itself edited it. Those that are gone were removed on purpose. */
  editedFrom?: string[]
}

/**
 * The earlier items that stay in force beside those that are listed now. Only a file without mistakes removes one, and
 * only a sound item of its name replaces one.
 */
export function carriedOver<T extends Item>(listed: Item[], earlier: T[], { hasMistakes, editedFrom }: Save): T[] {
  const namesakes = new Map<string, Item[]>()
  for (const item of listed) namesakes.set(item.name, [...(namesakes.get(item.name) ?? []), item])
  const removed = new Set(editedFrom)
  const textOf = ({ written }: Item) => JSON.stringify(written)

  /** Each listed item stands for one earlier item, so that two of one name are not taken for one. */
  function claim(item: Item, fits: (other: Item) => boolean): boolean {
    const others = namesakes.get(item.name) ?? []
    const index = others.findIndex(fits)
    return index >= 0 && others.splice(index, 1).length > 0
  }

  const hasWrongNamesake = new Set(listed.filter((item) => !item.isSound()).map(({ name }) => name))
  return earlier
    .filter((item) => !claim(item, (other) => textOf(other) === textOf(item)))
    .filter((item) => {
      if (!namesakes.has(item.name)) return hasMistakes && !removed.has(item.name)
      if (!item.isSound() || claim(item, (other) => other.isSound())) return false
      return hasMistakes || hasWrongNamesake.has(item.name)
    })
}
