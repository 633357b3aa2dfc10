import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { fingerprintsOf, surveyTrusted } from './compare'
import type { ReviewOptions } from './compare'
import { keepFiles, readKept, removeUnneeded } from './kept-files'
import { AS_DATA } from './named-files'
import type { Review } from './review'
import { readTrust, saveTrust } from './trust-file'
import type { TrustedCheck, TrustedWorkspace } from './trust-file'

/** The record that trusts exactly what a review showed, and any file that only the environment reveals. */
export async function approve(
  { view, shown }: Review,
  before: TrustedWorkspace | undefined,
  data: string[],
  options: ReviewOptions,
): Promise<TrustedWorkspace> {
  const t = checkFileMessages[options.language]
  for (const path of data) {
    const file = view.files.find((other) => other.path === path)
    if (!file || file.isProgram) throw new Error(file ? t.programIsNotData(path) : t.notNamed(path))
  }
  const checks: TrustedCheck[] = []
  for (const check of shown) {
    const found = fingerprintsOf(await surveyTrusted(check.definition, { folder: view.folder, data }, options))
    const usesData = Object.values(found).includes(AS_DATA)
    // A file whose mark was taken off has not been shown, so its check asks again.
    const files = Object.entries(usesData ? found : { ...found, ...check.files })
      .map(([path, print]) => [path, print === AS_DATA ? print : (check.files[path] ?? print)] as const)
      .filter(([path, print]) => print !== AS_DATA || data.includes(path))
    checks.push({ ...check, files: Object.fromEntries(files) })
  }
  const disabled = before?.disabled.filter((id) => shown.some((check) => check.id === id)) ?? []
  return { folder: view.folder, file: view.file, checks, disabled, data }
}

/** Saves a record with a copy of each file that it trusts. */
export async function storeTrust(home: string, record: TrustedWorkspace, language: Language): Promise<void> {
  const files = new Map(
    record.checks.flatMap((check) => Object.entries(check.files).map(([path, print]) => [print, path])),
  )
  const contents: Buffer[] = []
  for (const [fingerprint, path] of files) {
    const bytes = (await readKept(home, fingerprint, resolve(record.folder, path)))?.bytes
    if (bytes) contents.push(bytes)
  }
  saveTrust(home, record.folder, record, language)
  keepFiles(home, contents)
  await removeUnneeded(home)
}

/** Trust from 0.1.0 covered all that a command loads. While its files still match, its helpers are taken as they are. */
export async function adoptHelpers(
  home: string,
  record: TrustedWorkspace,
  { view, shown }: Review,
  language: Language,
): Promise<void> {
  const isTrusted = (id: string) => view.checks.some((check) => check.id === id && check.trust === 'trusted')
  const checks = record.checks.map(
    (check) => (!check.withHelpers && isTrusted(check.id) && shown.find(({ id }) => id === check.id)) || check,
  )
  if (isDeepStrictEqual(checks, record.checks)) return
  const isCurrent = readTrust(home, language).workspaces.some((other) => isDeepStrictEqual(other, record))
  if (isCurrent) await storeTrust(home, { ...record, checks }, language)
}
