import { resolve } from 'node:path'
import { structuredPatch } from 'diff'
import type { FileLine, FilePreview, WorkspaceFile } from '#shared/api/checks'
import { decodeText } from '#shared/node/json-file'
import { readKept } from './kept-files'
import { isBinary } from './languages'

const MAX_LINES = 2000
const MAX_CHARS = 200_000
const MAX_CHANGED_LINES = 1000

function bounded(all: FileLine[]) {
  let chars = 0
  const lines = all.slice(0, MAX_LINES).filter(({ text }) => (chars += text.length) <= MAX_CHARS)
  return { lines, omitted: all.length - lines.length }
}

/** Undefined when so much differs that the new text is the better thing to read. */
function changesBetween(before: string, now: string): FileLine[] | undefined {
  const patch = structuredPatch('', '', before, now, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES })
  return patch?.hunks.flatMap(({ lines, newStart }) => {
    let number = newStart
    const part = lines.flatMap((line): FileLine[] => {
      const text = line.slice(1).replace(/\r$/, '')
      if (line.startsWith('\\')) return []
      if (line.startsWith('-')) return [{ text, change: 'removed' }]
      return [{ text, number: number++, change: line.startsWith('+') ? 'added' : undefined }]
    })
    return part.map((line, index) => (index === part.length - 1 ? { ...line, isLastOfPart: true } : line))
  })
}

/** The very bytes that `file` stands for, and how they differ from those that were trusted. */
export async function previewFile(
  home: string,
  folder: string,
  { path, fingerprint, trustedFingerprint }: Pick<WorkspaceFile, 'path' | 'fingerprint' | 'trustedFingerprint'>,
): Promise<FilePreview> {
  const content = fingerprint ? await readKept(home, fingerprint, resolve(folder, path)) : undefined
  if (!content) return { kind: 'outdated' }
  if (!content.bytes) return { kind: 'large' }
  if (isBinary(content.bytes)) return { kind: 'binary', bytes: content.bytes.length }
  const text = decodeText(content.bytes)
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/)
  const before = trustedFingerprint ? (await readKept(home, trustedFingerprint))?.bytes : undefined
  const changes = before && !isBinary(before) ? changesBetween(decodeText(before), text) : undefined
  return {
    kind: 'text',
    whole: bounded(lines.map((line, index) => ({ text: line, number: index + 1 }))),
    changes: changes?.length ? bounded(changes) : undefined,
  }
}
