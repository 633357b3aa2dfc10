import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { messageOf } from '../errors'
import { valueAt } from '../input/json-path'
import { stampOf } from './json-file'

const FORMAT_VERSION = 1

/** Puts the text in the file, for the user alone to read. It throws or rejects when it cannot. */
export type SaveCopy = (file: string, text: string) => void | Promise<void>

/** A value that outlasts a restart. Several processes may share the file, and one that is given no `save` only reads. */
export class KeptCopy {
  /** Why the value is only in memory. */
  failure?: string
  readonly path: string
  readonly #key: string
  readonly #save?: SaveCopy
  #value: unknown
  #text?: string
  #stamp?: string

  constructor(path: string, save?: SaveCopy, key = 'value') {
    this.path = path
    this.#save = save
    this.#key = key
  }

  read(): unknown {
    const stamp = stampOf(this.path)
    if (stamp === this.#stamp) return this.#value
    this.#stamp = stamp
    this.#text = undefined
    try {
      const text = readFileSync(this.path, 'utf8')
      const stored: unknown = JSON.parse(text)
      if (valueAt(stored, ['version']) !== FORMAT_VERSION) return this.#value
      this.#value = valueAt(stored, [this.#key])
      this.#text = text
    } catch {
      // What is in memory stands, and the next `keep` writes it again.
    }
    return this.#value
  }

  keep(value: unknown): void {
    this.#value = value
    const text = JSON.stringify({ version: FORMAT_VERSION, [this.#key]: value })
    if (!this.#save || text === this.#text || (value === undefined && this.#stamp === undefined)) return
    const failed = (error: unknown) => {
      this.failure = messageOf(error)
      this.#text = undefined
    }
    const done = () => void (this.failure = undefined)
    this.#text = text
    try {
      const saving = this.#save(this.path, text)
      if (saving) saving.then(done, failed)
      else done()
    } catch (error) {
      failed(error)
    }
  }
}

/** Where what is in force of a file in Belfry's folder is kept. */
export const copyOf = (file: string, save?: SaveCopy): KeptCopy =>
  new KeptCopy(join(dirname(file), 'last-good', basename(file)), save)
