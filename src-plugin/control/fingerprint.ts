import { isRecord } from '#shared/records'
import { masked } from './volatile'

const SHORT_TEXT_CHARS = 256
const KEPT_TEXTS = 16
const KEPT_CHARS = 1_000_000
const MAX_DEPTH = 16
const EDGE_CHARS = 512

/** FNV-1a, cut to 30 bits so that V8 keeps it as a small integer. */
export const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193) & 0x3fffffff

function hashText(text: string, seed = 0x011c9dc5): number {
  let hash = seed
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193)
  return mix(hash ^ (hash >>> 15), text.length)
}

/** Ignores times, process ids and made-up names. A long text is judged by its two ends and its length, to the nearest 1%. */
export function resultFingerprint(texts: readonly string[]): number {
  let hash = 0
  for (const text of texts) {
    if (text.length <= 4 * EDGE_CHARS) {
      hash = hashText(masked(text), hash)
      continue
    }
    hash = hashText(masked(text.slice(0, 2 * EDGE_CHARS)).slice(0, EDGE_CHARS), hash)
    hash = hashText(masked(text.slice(-2 * EDGE_CHARS)).slice(-EDGE_CHARS), hash)
    hash = mix(hash, Math.round(100 * Math.log(text.length)))
  }
  return hash
}

/** Fingerprints one session's calls, ignoring `description` and the order of keys. */
export class CallFingerprints {
  #kept: { sample: number; text: string; id: number }[] = []
  #keptChars = 0
  #nextId = 0

  of(tool: string, args: unknown): number {
    return hashText(tool, this.#ofValue(args, 0))
  }

  #ofValue(value: unknown, depth: number): number {
    if (typeof value === 'string') return value.length > SHORT_TEXT_CHARS ? this.#ofLongText(value) : hashText(value)
    if (depth > MAX_DEPTH) return this.#nextId++
    if (Array.isArray(value)) return value.reduce((hash: number, item) => mix(hash, this.#ofValue(item, depth + 1)), 1)
    if (!isRecord(value)) return hashText(String(value), 2)
    let hash = 3
    for (const key in value) {
      if (depth > 0 || key !== 'description') hash ^= hashText(key, this.#ofValue(value[key], depth + 1))
    }
    return hash
  }

  /**
   * A sample cannot tell two edits of a large file apart, and hashing all of it is slow. So the sample only finds the
   * recent texts that may be equal, and comparing them, which is many times faster than hashing, decides.
   */
  #ofLongText(text: string): number {
    const sample = hashText(text.slice(-64), hashText(text.slice(0, 64), text.length))
    const known = this.#kept.find((kept) => kept.sample === sample && kept.text === text)
    if (known) return known.id

    const id = mix(sample, this.#nextId++)
    this.#kept.push({ sample, text, id })
    this.#keptChars += text.length
    while (this.#kept.length > KEPT_TEXTS || (this.#keptChars > KEPT_CHARS && this.#kept.length > 1)) {
      this.#keptChars -= this.#kept.shift()?.text.length ?? 0
    }
    return id
  }
}
