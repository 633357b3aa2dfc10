const partsOf = (folder: string) => folder.split(/[\\/]/).filter(Boolean)
/** Windows' folders differ by more than case. */
const keyOf = (parts: string[]) => (/^[a-z]:$/i.test(parts[0] ?? '') ? parts.join('/').toLowerCase() : parts.join('/'))

/** Names a folder by its last part, with as many before it as tell it from the other `known` ones: `work/alpha`. */
export function projectNamer(known: Iterable<string>): (folder: string) => string {
  const byName = new Map<string | undefined, string[][]>()
  for (const parts of Array.from(new Set(known), partsOf)) {
    const namesakes = byName.get(parts.at(-1)) ?? []
    byName.set(parts.at(-1), namesakes)
    namesakes.push(parts)
  }
  return (folder) => {
    const parts = partsOf(folder)
    const others = (byName.get(parts.at(-1)) ?? []).filter((other) => keyOf(other) !== keyOf(parts))
    const tail = (of: string[], length: number) => of.slice(-length).join(folder.includes('\\') ? '\\' : '/')
    const isShared = (length: number) => others.some((other) => tail(other, length) === tail(parts, length))
    for (let length = 1; length <= parts.length; length++) if (!isShared(length)) return tail(parts, length)
    return folder
  }
}
