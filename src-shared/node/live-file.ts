import { formatProblem } from '../input/problem'
import type { Issue, Problem } from '../input/problem'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { callGuarded } from '../signal'
import type { Dispose } from '../signal'
import { onFileChange, readJsonFile } from './json-file'
import type { JsonFile } from './json-file'

const SETTLE_MS = 100

export interface LiveFormat {
  maxBytes?: number
  /** Why this value is no file of this kind at all. */
  misfit(value: unknown, language: Language): Issue | undefined
  /** Whether the value defines something that must not end just because its file is gone. */
  mustStay(value: unknown): boolean
}

export interface LiveContent {
  /** What to go by. While there is a `problem` it is the last usable value. Undefined when there is none. */
  value: unknown
  /** Why the file as it is now cannot be used. */
  problem?: Problem
  /** The file's own problem, or else these issues of its value, each with its line. */
  problems(issues: Issue[]): Problem[]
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
 * a mistake, and its last usable value stays in force. So is a missing one, if that value must stay.
 */
export class LiveFile {
  readonly path: string
  readonly #format: LiveFormat
  #usable: unknown

  constructor(path: string, format: LiveFormat) {
    this.path = path
    this.#format = format
  }

  read(language: Language, document: JsonFile = readJsonFile(this.path, language, this.#format.maxBytes)): LiveContent {
    const problem = this.#problemOf(document, language)
    if (problem) return { value: this.#usable, problem, problems: () => [problem] }
    this.#usable = document.kind === 'ok' ? document.value : undefined
    return { value: this.#usable, problems: (issues) => (document.kind === 'ok' ? issues.map(document.locate) : []) }
  }

  /** Call it before an edit, which would make a file that is gone or emptied anew, without all that was in it. */
  refuseIfGone(language: Language): void {
    const document = readJsonFile(this.path, language, this.#format.maxBytes)
    const isBlank = document.kind === 'missing' || (document.kind === 'ok' && document.value === undefined)
    const problem = isBlank && this.#problemOf({ kind: 'missing' }, language) && this.#problemOf(document, language)
    if (problem) throw new Error(inputMessages[language].fixFirst(formatProblem(problem)))
  }

  #problemOf(document: JsonFile, language: Language): Problem | undefined {
    const t = inputMessages[language]
    if (document.kind === 'broken') return document.problem
    if (document.kind === 'missing') {
      return this.#usable !== undefined && this.#format.mustStay(this.#usable)
        ? { file: this.path, message: t.gone }
        : undefined
    }
    if (document.value === undefined) return { file: this.path, message: t.empty }
    const misfit = this.#format.misfit(document.value, language)
    return misfit && document.locate(misfit)
  }
}
