import type { Invocation } from './invocations'
import type { Dialect } from './parse'
import { afterOptions, optionValue, programOf, pwshArguments, UNKNOWN } from './words'
import { mayWrap, runsContainers } from './wrappers'

/** A script that a command hands to another shell. What is left out is as in that command. */
export interface Nested {
  text: string | undefined
  dialect?: Dialect
  place?: Invocation['place']
  /** How many words come before the script. */
  from: number
  /** The command's words that are neither the script nor known to be harmless. */
  beside?: string[]
  folder?: string
  placeholder?: string
}

type Reader = (invocation: Invocation) => Nested | undefined

const BASH_NAMES = /^(?:ba|da|z|k|a)?sh$/
const SSH_OPTION_WITH_VALUE = /^-[A-Za-z]*[BbcDEeFIiJLlmOoPpQRSWw]$/
const START_VALUES = ['filepath', 'argumentlist', 'args', 'workingdirectory', 'verb', 'windowstyle', 'credential']
const START_STREAMS = ['redirectstandardoutput', 'redirectstandarderror', 'redirectstandardinput', 'erroraction']
const START_SWITCHES = ['wait', 'nonewwindow', 'passthru', 'loaduserprofile', 'usenewenvironment']

/** Puts back the quotes that a script given as several words has lost. */
const rejoin = (words: string[]): string =>
  words.length === 1 ? (words[0] ?? '') : words.map((word) => (/\s/.test(word) ? `'${word}'` : word)).join(' ')

/** The words from `from` on are the script, or else the input is. */
const rest = ({ words, input }: Invocation, from: number): Nested => ({
  text: from < words.length ? words.slice(from).join(' ') : input,
  from,
})

const ssh: Reader = (invocation) => {
  const { words, input, place } = invocation
  const from = afterOptions(words, afterOptions(words, 1, SSH_OPTION_WITH_VALUE) + 1, SSH_OPTION_WITH_VALUE)
  const readsInput = input !== undefined && BASH_NAMES.test(programOf(words[from]))
  const script = readsInput ? { text: input, from, beside: words.slice(from + 1) } : rest(invocation, from)
  return { ...script, dialect: 'bash', place: place === 'other' ? place : 'remote' }
}

const git: Reader = (invocation) => {
  const { words } = invocation
  if (words[1] !== 'submodule' || !words.includes('foreach')) return undefined
  return { ...rest(invocation, afterOptions(words, words.indexOf('foreach') + 1)), dialect: 'bash' }
}

const trap: Reader = ({ words, dialect }) => {
  const from = afterOptions(words, 1)
  return dialect === 'bash' && from < words.length - 1 ? { text: words[from], from } : undefined
}

function decodedScript(base64 = ''): string | undefined {
  try {
    return new TextDecoder('utf-16le').decode(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)))
  } catch {
    return undefined
  }
}

const isEncodedFlag = (word: string) =>
  /^(?:--?|\/)e/i.test(word) &&
  ['ec', 'encodedcommand'].some((name) => name.startsWith(word.replace(/^\W+/, '').toLowerCase()))

const windowsShell: Reader = ({ program, words }) => {
  const flag = words.findIndex((word) => /^(?:\/\/?[ck]|-c|-com\w*)$/i.test(word))
  const encoded = program === 'cmd' ? 0 : words.slice(0, flag < 0 ? undefined : flag).findIndex(isEncodedFlag) + 1
  // Windows PowerShell takes what follows its options for a command.
  const plain = flag < 0 && program === 'powershell' ? afterOptions(words, 1, /^-(?:ex|ep|w|v|in|o)/i) : flag + 1
  // What follows the name of a script is that script's own.
  const isEncoded = encoded > 0 && !words.slice(0, encoded).some((word) => /\.ps1$/i.test(word))
  const from = isEncoded ? encoded : plain
  if (from === 0) return undefined
  const folder = optionValue(words.slice(0, from), /^-(?:wd|wo\w*)$/i)
  return { text: isEncoded ? decodedScript(words[from]) : rejoin(words.slice(from)), dialect: 'pwsh', from, folder }
}

/** Its arguments reach the program as one line, which is split again at the spaces. */
const startProcess: Reader = ({ words, dialect }) => {
  if (dialect !== 'pwsh') return undefined
  const given = pwshArguments(words, [...START_VALUES, ...START_STREAMS], START_SWITCHES)
  const { filepath = [], argumentlist = [], args = [], workingdirectory = [], '': unnamed = [] } = given
  // Switches and an empty title are how cmd.exe's `start` begins.
  const line = [...filepath, ...unnamed, ...argumentlist, ...args]
  const [file, ...others] = line.slice(line.findIndex((word) => !/^\/\w+$/.test(word)))
  return { text: file && `& '${file.replaceAll("'", "''")}' ${others.join(' ')}`, from: 1, folder: workingdirectory[0] }
}

/** The script is the value of an option. */
const optionScript =
  (option: RegExp): Reader =>
  ({ words }) => {
    const from = words.findIndex((word) => option.test(word)) + 1
    return from ? { text: words[from], dialect: 'bash', from, beside: words.slice(from + 1) } : undefined
  }

const su: Reader = (invocation) => {
  const { words } = invocation
  const script = optionScript(/^(?:-[a-z]{0,8}c|--command)$/)(invocation) ?? rest(invocation, words.length)
  return { ...script, folder: words.some((word) => /^(?:-|-lc?|--login)$/.test(word)) ? UNKNOWN : undefined }
}

const tmux: Reader = ({ words }) => {
  if (!/^(?:new(?:-session|-window|w)?|split(?:-window|w)|send(?:-keys)?)$/.test(words[1] ?? '')) return undefined
  const from = afterOptions(words, 2, /^-[a-zA-Z]{0,8}[censtxy]$/)
  const keys = words.slice(from).map((word) => (/^(?:Enter|C-[a-z])$/.test(word) ? '\n' : word))
  const text = words[1]?.startsWith('send') ? keys.join(' ') : rejoin(keys)
  return { text, dialect: 'bash', from, folder: optionValue(words.slice(0, from), /^-c$/) }
}

const parallel: Reader = (invocation) => {
  const from = afterOptions(invocation.words, 1, /^(?:-[aIjnNPS]|--jobs)$/)
  return { ...rest(invocation, from), placeholder: '' }
}

/** A shell, run by itself or by a program that this does not know. */
const shell: Reader = ({ program, words, input, place }) => {
  const at = mayWrap(program) ? words.findIndex((word) => BASH_NAMES.test(programOf(word))) : -1
  if (at < 0) return undefined
  const flag = words.findIndex((word, index) => index > at && /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word))
  const from = flag < 0 ? words.length : afterOptions(words, flag + 1, /^-o$/)
  if (flag < 0 && afterOptions(words, at + 1, /^-[a-z]*o$/) < words.length) return undefined
  const beside = [words.slice(0, at).join(' '), words.slice(from + 1).join(' ')]
  return { text: words[from] ?? input, dialect: 'bash', place: runsContainers(program) ? 'other' : place, from, beside }
}

const READERS = new Map<string, Reader>(
  Object.entries<Reader>({
    'eval iex invoke-expression': (invocation) => rest(invocation, afterOptions(invocation.words, 1)),
    'cmd pwsh powershell': windowsShell,
    'start-process saps start': startProcess,
    'su runuser sg script flock': su,
    'nix-shell': optionScript(/^--(?:run|command)$/),
    env: optionScript(/^(?:-S|--split-string)$/),
    watch: (invocation) => rest(invocation, afterOptions(invocation.words, 1, /^(?:-[a-z]{0,8}n|--interval)$/)),
    git,
    parallel,
    ssh,
    tmux,
    trap,
  }).flatMap(([names, reader]) => names.split(' ').map((name) => [name, reader] as const)),
)

export const nestedScript: Reader = (invocation) => (READERS.get(invocation.program) ?? shell)(invocation)
