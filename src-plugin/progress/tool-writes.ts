/** What DSH's file tools wrote, for a folder in which Git cannot be asked. */
import { resolve } from 'node:path'
import { isRecord } from '#shared/records'
import type { ChangedFile } from '#shared/wire/progress-events'

const MAX_FILES = 2000
/** The texts that are kept to be compared again. Past this a change is counted once, and added to the next. */
const MAX_KEPT_CHARS = 4_000_000
const MAX_COMPARED_CHARS = 2_000_000
const PATCH_LINE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/

type Lines = { added: number; removed: number }

interface Written {
  at: number
  status: ChangedFile['status']
  from?: string
  /** Of the changes whose texts are gone. Null if one could not be counted. */
  counted: Lines | null
  texts?: { before: string; after: string }
}

export interface Write {
  at: number
  tool: string
  args: unknown
  /** The call's result. */
  value: unknown
  folder: string
}

export const WRITING_TOOLS = new Set(['write', 'edit', 'str_replace_editor', 'apply_patch'])

const linesOf = (text: string) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [])

/** Takes linear time, and so does not count a line that only moved. */
function countLines(before: string, after: string): Lines | null {
  if (before.length + after.length > MAX_COMPARED_CHARS) return null
  const surplus = new Map<string, number>()
  for (const line of linesOf(before)) surplus.set(line, (surplus.get(line) ?? 0) - 1)
  for (const line of linesOf(after)) surplus.set(line, (surplus.get(line) ?? 0) + 1)
  const lines = { added: 0, removed: 0 }
  for (const count of surplus.values()) lines[count > 0 ? 'added' : 'removed'] += Math.abs(count)
  return lines
}

const plus = (a: Lines | null, b: Lines | null) =>
  a && b && { added: a.added + b.added, removed: a.removed + b.removed }
const totalOf = ({ counted, texts }: Written) =>
  texts ? plus(counted, countLines(texts.before, texts.after)) : counted
const textOf = (value: unknown) => (typeof value === 'string' ? value : '')

export class ToolWrites {
  /** By absolute path. */
  readonly #files = new Map<string, Written>()
  #keptChars = 0

  add({ at, tool, args, value, folder }: Write): void {
    if (!isRecord(args)) return
    if (tool === 'apply_patch') return this.#addPatch(textOf(args.input), folder, at)
    const name = textOf(args.file_path) || textOf(args.path)
    if (!name || args.command === 'view') return
    const result = isRecord(value) ? value : {}
    const isNew = result.operation === 'create' || args.command === 'create'
    const file = this.#entry(resolve(folder, name), at, isNew ? 'added' : 'modified')
    if (!file) return
    const { before, after } = result
    if (typeof after === 'string' && (isNew || typeof before === 'string'))
      return this.#addTexts(file, textOf(before), after)
    const [old, fresh] = [args.old_str ?? args.old_string, args.new_str ?? args.new_string ?? args.file_text]
    this.#addCounts(file, tool === 'write' ? null : countLines(textOf(old), textOf(fresh)))
  }

  wroteSince(path: string, time: number): boolean {
    return (this.#files.get(path)?.at ?? -Infinity) >= time
  }

  /** With absolute paths. */
  files(): ChangedFile[] {
    return [...this.#files].flatMap(([path, file]) => {
      const { status, from } = file
      const { added = null, removed = null } = totalOf(file) ?? {}
      return status === 'modified' && added === 0 && removed === 0 ? [] : { path, status, from, added, removed }
    })
  }

  #entry(path: string, at: number, status: Written['status']): Written | undefined {
    if (!this.#files.has(path) && this.#files.size >= MAX_FILES) return undefined
    const file = this.#files.get(path) ?? { at, status, counted: { added: 0, removed: 0 } }
    this.#files.set(path, Object.assign(file, { at }))
    return file
  }

  #addTexts(file: Written, before: string, after: string) {
    // Otherwise someone else has changed it since.
    const first = file.texts?.after === before ? file.texts.before : undefined
    if (first === undefined) this.#addCounts(file, { added: 0, removed: 0 })
    else this.#keptChars -= first.length + before.length
    file.texts = { before: first ?? before, after }
    this.#keptChars += file.texts.before.length + after.length
    if (this.#keptChars > MAX_KEPT_CHARS) this.#addCounts(file, { added: 0, removed: 0 })
  }

  #addCounts(file: Written, lines: Lines | null) {
    file.counted = plus(totalOf(file), lines)
    if (file.texts) this.#keptChars -= file.texts.before.length + file.texts.after.length
    file.texts = undefined
  }

  #addPatch(patch: string, folder: string, at: number) {
    let [path, file] = ['', undefined as Written | undefined]
    for (const line of linesOf(patch)) {
      const [, action, name] = PATCH_LINE.exec(line) ?? []
      if (!name) {
        if (file && /^[+-]/.test(line))
          this.#addCounts(file, { added: +(line[0] === '+'), removed: +(line[0] === '-') })
      } else if (action === 'Move to' && file) {
        if (file.status === 'modified') Object.assign(file, { status: 'renamed', from: path })
        this.#files.delete(path)
        this.#files.set((path = resolve(folder, name)), file)
      } else {
        file = this.#entry((path = resolve(folder, name)), at, action === 'Add File' ? 'added' : 'modified')
        if (action !== 'Delete File' || !file) continue
        this.#addCounts(file, null)
        if (file.status === 'added') this.#files.delete(path)
        file.status = 'deleted'
      }
    }
  }
}
