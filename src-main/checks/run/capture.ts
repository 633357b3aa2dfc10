import { excerpt, headOf, redact } from '#shared/redact'
import { branchAt, isSecretField, rootBranch, secretsInData } from '#shared/redact/data'
import { MIN_SECRET_CHARS } from '#shared/redact/find'
import { KnownSecrets, NO_SECRETS } from '#shared/redact/known-secrets'
import { MASK } from '#shared/redact/spans'

export { MASK }

const MAX_TEXT_CHARS = 1200
const MAX_KEY_CHARS = 80
const MAX_CHILDREN = 100
const MAX_DEPTH = 6
/** For all of one reading: its text and keys, with a little for each value. */
const MAX_TOTAL_CHARS = 16_000
const CHARS_PER_VALUE = 12
/** A secret that straddles the cut is only recognised whole, so more is searched than is kept. */
const SLACK_CHARS = 1000

/** A secret or a variable's value, and what stands in for it. */
export interface HiddenValue {
  value: string
  shownAs: string
}

/** Makes what a check read fit to keep and to show: bounded, and without secrets. */
export interface Capture {
  /** Finds the secrets of a new reply, which are then hidden wherever else they turn up. */
  learn(reply: unknown): void
  line(text: string, maxChars: number): string
  value(value: unknown): unknown
}

export const createCapture = (hidden: readonly HiddenValue[]): Capture => new SecretsCapture(hidden)

/** A class, as each of thousands of checks has one. */
class SecretsCapture implements Capture {
  readonly #given: KnownSecrets
  #known: KnownSecrets

  constructor(hidden: readonly HiddenValue[]) {
    const secrets = hidden
      .map((item) => ({ ...item, value: item.value.trim() }))
      .filter(({ value }) => value.length >= MIN_SECRET_CHARS)
    this.#known = this.#given = secrets.length > 0 ? new KnownSecrets(secrets) : NO_SECRETS
  }

  learn(reply: unknown) {
    const found = secretsInData(reply)
    this.#known = found.length > 0 ? new KnownSecrets([...this.#given.secrets, ...found]) : this.#given
  }

  line(raw: string, maxChars: number): string {
    return excerpt(raw, maxChars, this.#known)
  }

  #text(raw: string, maxChars: number): string {
    const head = headOf(raw, maxChars + SLACK_CHARS, this.#known)
    const clean = redact(head, this.#known)
    const whole = clean.length <= maxChars && head.length === raw.length
    return whole ? clean : `${clean.slice(0, maxChars - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
  }

  #scalar(value: unknown): unknown {
    if (typeof value === 'string') return this.#text(value, MAX_TEXT_CHARS)
    if (typeof value !== 'number') return value
    if (!Number.isFinite(value)) return String(value)
    const secret = value >= 100 && this.#known.secrets.find((item) => item.value === String(value))
    return secret ? (secret.shownAs ?? MASK) : value
  }

  /** Breadth first, so that one huge branch cannot crowd out the plain values beside it. */
  value(root: unknown): unknown {
    if (typeof root !== 'object' || root === null) return this.#scalar(root)
    const emptyLike = (source: object) => (Array.isArray(source) ? [] : {}) as Record<string, unknown>
    const result = emptyLike(root)
    const queue = [{ branch: rootBranch(root), copy: result, depth: 1 }]
    let budget = MAX_TOTAL_CHARS
    for (const { branch, copy, depth } of queue) {
      const { source } = branch
      const keys = Object.keys(Array.isArray(source) ? source.slice(0, MAX_CHILDREN) : source).slice(0, MAX_CHILDREN)
      for (const key of keys) {
        if (budget <= 0) return result
        const item: unknown = Reflect.get(source, key)
        if (item === undefined || key === '__proto__') continue
        let kept: unknown
        if (isSecretField(branch, key, item)) kept = MASK
        else if (typeof item !== 'object' || item === null) kept = this.#scalar(item)
        else if (depth >= MAX_DEPTH) kept = '…'
        else queue.push({ branch: branchAt(branch, key, item), copy: (kept = emptyLike(item)), depth: depth + 1 })
        const name = Array.isArray(source) ? key : this.#text(key, MAX_KEY_CHARS)
        copy[name] = kept
        budget -= name.length + CHARS_PER_VALUE + (typeof kept === 'string' ? kept.length : 0)
      }
    }
    return result
  }
}
