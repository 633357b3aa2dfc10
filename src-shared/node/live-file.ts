import { formatProblem } from '../input/problem'
import type { Issue, Problem } from '../input/problem'
import type { Versions } from '../input/versions'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { callGuarded } from '../signal'
import type { Dispose } from '../signal'
import { onFileChange, readJsonFile } from './json-file'
import type { JsonFile } from './json-file'
import type { KeptCopy } from './kept-copy'

const SETTLE_MS = 100
const KEEP_AGAIN_MS = 30_000

export interface LiveFormat {
  maxBytes?: number
  /** Why this value is no file of this kind at all. */
  misfit(value: unknown, language: Language): Issue | undefined
  /** Whether the value defines something that must not end just because its file is gone. */
  mustStay(value: unknown): boolean
  /** What counts as kept while there is no copy. */
  inherited?(): unknown
}

export interface LiveContent extends Versions {
  /** Why the file as it is now cannot be used. */
  problem?: Problem
  /** The file's own problem, or else these issues of its value, each with its line. The first names what is `held`. */
  problems(issues: Issue[], held?: string[]): Problem[]
}

/** An editor empties or removes a file before it writes it. A short wait keeps most of those moments from being seen. */
export function onFileSaved(file: string, listener: () => void): Dispose {
  let timer: NodeJS.Timeout | undefined
  const stop = onFileChange(file, () => {
    clearTimeout(timer)
    timer = setTimeout(() => callGuarded('reading a saved file', listener, undefined), SETTLE_MS).unref()
  })
  return () => {
    clearTimeout(timer)
    stop()
  }
}

/**
 * A file that a person edits while it is in use. One that is unreadable, half written, empty or of the wrong shape is
 * a mistake, and so is a missing one if what was kept of it must stay. With a `copy`, what is kept outlasts a restart.
 */
export class LiveFile {
  readonly path: string
  readonly #format: LiveFormat
  readonly #copy?: KeptCopy
  #kept: unknown
  #latest: unknown
  #editedFrom: unknown
  #retry?: NodeJS.Timeout
  #listener?: () => void

  constructor(path: string, format: LiveFormat, copy?: KeptCopy) {
    this.path = path
    this.#format = format
    this.#copy = copy
  }

  read(language: Language, document: JsonFile = readJsonFile(this.path, language, this.#format.maxBytes)): LiveContent {
    const kept = this.#readKept()
    const problem = this.#problemOf(document, kept, language)
    const editedFrom = this.#editedFrom
    this.#editedFrom = undefined
    this.#latest = document.kind === 'ok' && !problem ? document.value : undefined

    function problems(issues: Issue[], held: string[] = []): Problem[] {
      const [first, ...rest] = problem ? [problem] : document.kind === 'ok' ? issues.map(document.locate) : []
      if (!first) return []
      const note = held.length > 0 && document.kind !== 'missing' ? inputMessages[language].staysInForce(held) : ''
      return [{ ...first, message: first.message + note }, ...rest]
    }
    if (!problem) return { current: this.#latest, kept, editedFrom, problems }
    const text = document.kind === 'missing' ? '' : (document.text ?? '')
    const meant = document.kind === 'broken' ? document.meant : undefined
    const fits = meant !== undefined && !this.#format.misfit(meant, language)
    return { unusable: { text, meant: fits ? meant : undefined }, kept, problem, problems }
  }

  /** Takes what is in force, to fall back on at a later mistake. Returns why that will not outlast a restart. */
  keep(value: unknown, language: Language): Problem[] {
    const copy = this.#copy
    this.#kept = value
    copy?.keep(value)
    clearTimeout(this.#retry)
    if (!copy?.failure) return []
    const again = () => this.#listener && callGuarded('keeping a file', this.#listener, undefined)
    this.#retry = setTimeout(again, KEEP_AGAIN_MS).unref()
    return [{ file: this.path, message: inputMessages[language].notKept(copy.failure) }]
  }

  /** Calls back when it is time to read again. */
  follow(listener: () => void): Dispose {
    this.#listener = listener
    const stop = onFileSaved(this.path, listener)
    return () => {
      this.#listener = undefined
      stop()
    }
  }

  /** Call it before an edit, which would make a file that is gone or emptied anew, without all that was in it. */
  refuseIfGone(language: Language): void {
    const document = readJsonFile(this.path, language, this.#format.maxBytes)
    const isBlank = document.kind === 'missing' || (document.kind === 'ok' && document.value === undefined)
    const kept = this.#readKept()
    const problem =
      isBlank && this.#problemOf({ kind: 'missing' }, kept, language) && this.#problemOf(document, kept, language)
    if (problem) throw new Error(inputMessages[language].fixFirst(formatProblem(problem)))
  }

  /** Call it after an edit. What that took out is gone at the next read, whatever mistakes the file has elsewhere. */
  noteEdit(): void {
    this.#editedFrom = this.#latest
  }

  #readKept(): unknown {
    const kept = this.#copy ? this.#copy.read() : this.#kept
    if (kept === undefined) return this.#format.inherited?.()
    return this.#format.misfit(kept, 'en') ? undefined : kept
  }

  #problemOf(document: JsonFile, kept: unknown, language: Language): Problem | undefined {
    const t = inputMessages[language]
    if (document.kind === 'broken') return document.problem
    if (document.kind === 'missing') {
      return kept !== undefined && this.#format.mustStay(kept) ? { file: this.path, message: t.gone } : undefined
    }
    if (document.value === undefined) return { file: this.path, message: t.empty }
    const misfit = this.#format.misfit(document.value, language)
    return misfit && document.locate(misfit)
  }
}
