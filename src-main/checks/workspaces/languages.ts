import { isUtf8 } from 'node:buffer'
import { extname } from 'node:path'
import { programOf } from '#shared/shell/invocations'

/** `other` is a script whose imports are not followed. */
export type ScriptLanguage = 'python' | 'node' | 'bash' | 'pwsh' | 'cmd' | 'other'

const LANGUAGES: [ScriptLanguage, interpreter: RegExp, extension: RegExp][] = [
  ['python', /^(py|pythonw?[\d.]*|pypy\d*)$/, /^\.pyw?$/],
  ['node', /^node(js)?$/, /^\.[cm]?[jt]s$/],
  ['bash', /^(ba|da|z|k|a)?sh$/, /^\.(ba|z|k)?sh$/],
  ['pwsh', /^(pwsh|powershell)$/, /^\.ps[md]?1$/],
  ['cmd', /^cmd$/, /^\.(bat|cmd)$/],
  [
    'other',
    /^(ruby|perl|php|lua|rscript|julia|fish|tclsh|[cw]script)$/,
    /^\.(rb|p[lm]|php|lua|r|jl|fish|tcl|vbs|awk)$/,
  ],
]

export const languageRunBy = (program: string): ScriptLanguage | undefined =>
  LANGUAGES.find(([, interpreter]) => interpreter.test(program))?.[0]

const languageNamedBy = (path: string) =>
  LANGUAGES.find(([, , ending]) => ending.test(extname(path).toLowerCase()))?.[0]

export const isLibrary = (name: string): boolean => /\.(dll|dylib|so(\.\d+)*)$/i.test(name)

/** Whether something could load it as code because of its name. */
export const hasCodeName = (name: string): boolean =>
  languageNamedBy(name) !== undefined || isLibrary(name) || /\.(py[cd]|node|wasm|exe|com|jar)$/i.test(name)

/** One that gives the same bytes back, so that a script in a legacy code page survives being edited as text. */
export const encodingOf = (bytes: Buffer): BufferEncoding =>
  bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1'

export const isBinary = (bytes: Buffer): boolean => bytes.toString(encodingOf(bytes), 0, 8000).includes('\0')

/** What runs a file that is started by itself. Undefined for a compiled program. */
export function languageOf(path: string, bytes: Buffer): ScriptLanguage | undefined {
  const firstLine = /^#!(.*)/.exec(bytes.toString('latin1', 0, 256))?.[1]
  if (firstLine === undefined) return isBinary(bytes) ? undefined : (languageNamedBy(path) ?? 'bash')
  const words = firstLine.trim().split(/\s+/)
  return words.map((word) => languageRunBy(programOf(word))).find(Boolean) ?? 'other'
}
