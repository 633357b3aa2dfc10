import { programOf } from '../../shell/words'

/** One entry of a rule's `programs`. */
export interface Program {
  /** As it is written, without its folder and `.exe`. */
  name: string
  /** The arguments that it must begin with. */
  leading: string[]
}

/** Windows runs these without being told the extension. */
const IMPLIED = /\.(?:exe|com|cmd|bat)$/i
export const SCRIPT_EXTENSION = /\.(?:(?:ba|z)?sh|ps1|bat|cmd|pyw?|[cm]?[jt]s|pl|rb|php|lua|exp)$/i
const DECIDED_LATER = /[$`]|^\(|^@\w+$/

export const fileNameOf = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)

export const toProgram = ([first = '', ...leading]: string[]): Program => ({
  name: fileNameOf(first).replace(IMPLIED, ''),
  leading,
})

/** Whether a word names the program: by any path, in any case, and as `armctl.exe`, `armctl.py` or `python3` for `python`. */
export function isNamed({ name }: Program, word: string): boolean {
  const [wanted, found] = [name.toLowerCase(), programOf(word).replace(/^@/, '')]
  if (!found.startsWith(wanted)) return false
  const rest = found.slice(wanted.length)
  if (rest === '' || (wanted === 'python' && /^[\d.]+$/.test(rest))) return true
  return rest.lastIndexOf('.') === 0 && (IMPLIED.test(rest) || SCRIPT_EXTENSION.test(rest))
}

const isSame = (wanted: string, word: string): boolean =>
  word.toLowerCase() === wanted.toLowerCase() ||
  (SCRIPT_EXTENSION.test(wanted) && programOf(word) === programOf(wanted))

/** Whether these words may run the program. Options may come between its leading arguments, and a variable may be any of them. */
export function mayBeRunOf(program: Program, words: string[]): boolean {
  if (!isNamed(program, words[0] ?? '')) return false
  let met = 0
  for (let at = 1; at < words.length && met < program.leading.length; at++) {
    const word = words[at] ?? ''
    if (isSame(program.leading[met] ?? '', word)) met++
    else if (word[0] === '-') continue
    else if (DECIDED_LATER.test(word)) return true
    else if (!/^-[^=]*$/.test(words[at - 1] ?? '')) return false
  }
  return met === program.leading.length
}

/** Whether a text has one of the programs' names anywhere in it, however it is quoted. */
export function mentions(programs: Program[], text: string): boolean {
  const folded = text.toLowerCase().replaceAll(/['"]/g, '')
  return programs.some(({ name }) => folded.includes(name.toLowerCase()))
}
