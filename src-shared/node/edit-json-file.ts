import { closeSync, constants, openSync, readFileSync } from 'node:fs'
import { codeOf, messageOf } from '../errors'
import { editJsonText } from '../input/edit/edit-text'
import type { JsonEdit } from '../input/edit/edit-text'
import type { JsonDocument } from '../input/parse-json'
import { formatProblem } from '../input/problem'
import type { Language } from '../messages/define'
import { editMessages } from '../messages/edit'
import { inputMessages } from '../messages/input'
import { MAX_FILE_BYTES, readJsonFile, stampOf } from './json-file'
import { isHeldOpen, onceFree, writePrivateFile } from './write-file'

export type { JsonEdit }

/** Does something to a person's file. What the system refuses is put in plain words. */
function explained<Result>(file: string, language: Language, work: () => Result): Result {
  const t = editMessages[language]
  function causeOf(error: unknown): string {
    const code = codeOf(error)
    if (isHeldOpen(error)) return t.locked(file)
    if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS') return t.forbidden(file)
    if (code === 'ENOSPC' || code === 'EDQUOT') return t.diskFull(file)
    return code ? t.failed(file, code) : messageOf(error)
  }
  try {
    return work()
  } catch (error) {
    throw new Error(t.notSaved(causeOf(error)), { cause: error })
  }
}

/** The file as it is now, or undefined if there is none. Throws if it cannot be edited. */
export function readToEdit(file: string, language: Language): Extract<JsonDocument, { kind: 'ok' }> | undefined {
  let document = readJsonFile(file, language)
  if (document.kind === 'broken') {
    // It may only be locked.
    explained(file, language, () =>
      onceFree(() => closeSync(openSync(file, constants.O_RDONLY | constants.O_NONBLOCK))),
    )
    document = readJsonFile(file, language)
  }
  if (document.kind === 'broken') throw new Error(inputMessages[language].fixFirst(formatProblem(document.problem)))
  return document.kind === 'ok' ? document : undefined
}

/** The text in the encoding that the byte order mark of `former` names. */
function encodedLike(former: Buffer, text: string): Buffer {
  const [start, marked] = [former.toString('hex', 0, 3), `\uFEFF${text}`]
  if (start.startsWith('fffe')) return Buffer.from(marked, 'utf16le')
  if (start.startsWith('feff')) return Buffer.from(marked, 'utf16le').swap16()
  return Buffer.from(start === 'efbbbf' ? marked : text)
}

/**
 * Changes values in a person's file, and nothing else: comments, layout and encoding stay. A file that does not parse
 * is left alone. `verify` sees the new text before it is saved, and throws to refuse it.
 */
export function editJsonFile(
  file: string,
  edits: readonly JsonEdit[],
  language: Language,
  verify?: (text: string) => void,
): void {
  const t = editMessages[language]
  const stamp = stampOf(file)
  const current = readToEdit(file, language)
  const text = editJsonText(current ?? { text: '', value: undefined }, edits, language)
  if (text === current?.text) return
  verify?.(text)
  explained(file, language, () => {
    const bytes = encodedLike(current ? onceFree(() => readFileSync(file)) : Buffer.alloc(0), text)
    if (bytes.length > MAX_FILE_BYTES) throw new Error(t.tooLarge(file))
    writePrivateFile(file, bytes, () => {
      // Whoever held it open may have been saving it.
      if (stampOf(file) !== stamp) throw new Error(t.savedMeanwhile(file))
    })
  })
}
