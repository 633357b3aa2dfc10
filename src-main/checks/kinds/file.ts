import { stat } from 'node:fs/promises'
import { needsContent } from '#shared/checks/content'
import type { DefinitionOf } from '#shared/checks/definition'
import { codeOf, messageOf } from '#shared/errors'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { inputMessages } from '#shared/messages/input'
import { decodeText } from '#shared/node/json-file'
import { failure } from '../kind'
import type { CreateDriver, Fault, Reading } from '../kind'
import { readOutput } from '../output'
import { readRegularFile } from '../regular-file'

const MAX_CONTENT_MIB = 2

function readAbsence(error: unknown, path: string, check: DefinitionOf<'file'>, language: Language): Reading {
  const code = codeOf(error) ?? messageOf(error)
  if (code !== 'ENOENT' && code !== 'ENOTDIR') {
    return failure('unreadable', `${path} ${inputMessages[language].unreadable(code)}`)
  }
  const data = { path, exists: false }
  return check.exists ? { ...failure('exists', checkMessages[language].noFile(path)), data, unjudged: true } : { data }
}

async function readFile(path: string, check: DefinitionOf<'file'>, language: Language): Promise<Reading> {
  const t = checkMessages[language]
  const { minSize = 0, maxAgeSeconds = Infinity } = check
  const { size, mtimeMs } = await stat(path)
  const ageSeconds = Math.max(0, Math.floor((Date.now() - mtimeMs) / 1000))
  const own = { path, exists: true, size, mtimeMs, ageSeconds }

  const faults: Fault[] = []
  if (!check.exists) faults.push({ id: 'exists', reason: t.fileExists(path) })
  if (size < minSize) faults.push({ id: 'minSize', reason: t.tooSmall(size, minSize) })
  if (ageSeconds > maxAgeSeconds) faults.push({ id: 'maxAgeSeconds', reason: t.tooOld(ageSeconds, maxAgeSeconds) })
  if (!needsContent(check)) return { data: own, faults }

  const content = await readRegularFile(path, MAX_CONTENT_MIB, language).then(
    (bytes) => readOutput(decodeText(bytes, check.encoding), check, language, own),
    (error: unknown) => ({ ...failure('unreadable', messageOf(error)), data: own, unjudged: true }),
  )
  return { ...content, faults: [...faults, ...(content.faults ?? [])] }
}

export const createDriver: CreateDriver<'file'> = () => ({
  open(check, place) {
    const path = place.resolvePath(check.path)
    return {
      read: ({ language }) =>
        readFile(path, check, language).catch((error: unknown) => readAbsence(error, path, check, language)),
    }
  },
})
