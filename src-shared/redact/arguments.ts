import { programOf } from '../shell/invocations'
import type { Secret } from './known-secrets'
import { fitsSecret, isSecretName } from './names'
import { PROGRAMS } from './programs'
import type { Place, Program } from './programs'

export type InputPlace = Extract<Place, { in: 'input' }>
type OptionPlace = Extract<Place, { in: 'option' }>

/** How many words after its name a program's secret is looked for. */
const MAX_ARGUMENTS = 100
/** How many programs are looked into in one command. */
const MAX_PROGRAMS = 32
const SHORT_OPTION = /^-[A-Za-z]$/
/** As in `find -name mysql -print`, where the word runs nothing. */
const NAMING_OPTION = /^--?i?(?:name|path)$/
const SEARCHES = /^(?:[ef]?grep|rg|findstr|select-string)$/
/** A port mapping, a share, a drive, or a sign that the secret is asked for or read elsewhere. */
const NEVER_SECRET = /^(?:[\d.]+:\d+(?::\d+)?|\\\\.*|[A-Za-z]:|[*-]|clear|off)$/
/** Any program that is told so reads a secret from its input. */
const READS_INPUT = /^--(?:(?:password|passwd|passphrase|token|secret|key)-(?:from-)?stdin|with-(?:token|api-key))$/

const ROWS = new Map<string, Program[]>()
for (const row of PROGRAMS) for (const name of row.names.split(' ')) ROWS.set(name, [...(ROWS.get(name) ?? []), row])

/** A program of the table, or an option that reads a secret, in text in lower case. */
export const PROGRAM_HINT = new RegExp(
  String.raw`\b(?:${[...ROWS.keys()].join('|')})(?=(?:\.exe)?(?![\w.:/-]))|-stdin\b|--with-(?:token|api-key)`,
)
const MENTIONS = new RegExp(`(?<!-i?name )(?:${PROGRAM_HINT.source})`, 'g')

const conditionsOf = ({ when }: Program) => when?.split(' ').map((either) => either.split('|')) ?? []
const cueOf = (word: string) => (SHORT_OPTION.test(word) ? `(?<![a-z-])-[a-z]{0,8}${word[1]}` : word.toLowerCase())
const cues = new Map<Program, RegExp[]>()

/** What a text must hold for the row to find anything in it. This keeps `curl URL` and `docker ps` from being parsed. */
function cuesOf(row: Program): RegExp[] {
  const marks = row.places.flatMap((place) =>
    place.in === 'option' ? place.names : place.in === 'input' ? '[|<]' : '',
  )
  const made = [...conditionsOf(row), marks].map((words) => new RegExp(words.map(cueOf).join('|'), 'i'))
  cues.set(row, made)
  return made
}

/** Where a text in lower case names a program that it may give a secret. A script inside another may have input piped in. */
export function mentionsIn(lower: string, isInner = false): number[] {
  const searched = isInner ? `|${lower}` : lower
  const cued = new Map<string, boolean>()
  const isCued = (row: Program) => (cues.get(row) ?? cuesOf(row)).every((cue) => cue.test(searched))
  const indexes: number[] = []
  MENTIONS.lastIndex = 0
  for (let match = MENTIONS.exec(lower); match; match = MENTIONS.exec(lower)) {
    const [name] = match
    if (!cued.has(name)) cued.set(name, ROWS.get(name)?.some(isCued) ?? true)
    if (cued.get(name)) indexes.push(match.index)
  }
  return indexes
}

/** The secret in a word from `from` on: all of that, or the place's part of it. */
export function partOf(word: string, from: number, part = /^()(.*)/s): Secret[] {
  const [, lead = '', value] = part.exec(word.slice(from)) ?? []
  return !value || NEVER_SECRET.test(value) ? [] : [{ value, lead: word.slice(0, from) + lead }]
}

/** How much of a word is the option's name, or 0 if it is not that option. */
function nameLength(word: string, name: string, { joined }: OptionPlace, switches = ''): number {
  if (SHORT_OPTION.test(name) && word.startsWith('-')) {
    let at = 1
    while (at < word.length && switches.includes(word.charAt(at))) at++
    return word[at] === name[1] ? at + 1 : 0
  }
  return word === name || word.startsWith(joined ? name : `${name}=`) ? name.length : 0
}

function optionValues(args: string[], place: OptionPlace, { switches }: Program): Secret[] {
  return args.flatMap((word, index) => {
    const length = Math.max(...place.names.map((name) => nameLength(word, name, place, switches)))
    if (length === 0) return []
    if (length < word.length) return partOf(word, length + Number(word[length] === '=' && !place.joined), place.part)
    const next = args[index + 1] ?? ''
    const isValue = !place.joined && !/^--?[a-z][a-z-]*$/.test(next)
    return isValue ? partOf(next, 0, place.part) : []
  })
}

/** The indexes of the words that are neither options nor their values. */
function argumentIndexes(args: string[], { takes = '', places }: Program): number[] {
  const valued = [...takes.split(' '), ...places.flatMap((place) => (place.in === 'option' ? place.names : []))]
  const isOption = (word: string) => /^(?:-.|\/[A-Za-z]+(?::|$))/.test(word)
  return [...args.keys()].filter((index) => !isOption(args[index] ?? '') && !valued.includes(args[index - 1] ?? '-'))
}

const isWord = (word: string, wanted: string) =>
  SHORT_OPTION.test(wanted)
    ? /^-[A-Za-z]+$/.test(word) && word.includes(wanted.slice(1))
    : word.split('=')[0] === wanted

interface Findings {
  secrets: Secret[]
  /** How it reads a secret from its input, if it does. */
  input?: InputPlace
}

function applyRow(row: Program, rest: string[], found: Findings): void {
  const indexes = argumentIndexes(rest, row)
  const args = row.wraps ? rest.slice(0, indexes[0]) : rest
  const met = conditionsOf(row).map((either) =>
    args.findIndex((word) => either.some((wanted) => word === wanted || isWord(word, wanted))),
  )
  if (met.includes(-1)) return
  const subcommand = Math.max(-1, ...met.filter((index) => indexes.includes(index)))
  const plain = indexes.filter((index) => index > subcommand).map((index) => args[index] ?? '')
  const before = found.secrets.length
  for (const place of row.places) {
    if (place.in === 'option') found.secrets.push(...optionValues(args, place, row))
    else if (place.in === 'input') found.input ??= found.secrets.length === before ? place : undefined
    else {
      const word = plain.at(place.index) ?? ''
      // `username=me` is a setting, and `\\nas\c` a share. Base64 has its `=` at the end only.
      if (word && !/^(?:[a-z_]+=[^=]|[\\/])/.test(word)) found.secrets.push(...partOf(word, 0, place.part))
    }
  }
}

/** `--password x` and `--token=x`, in any program. */
function namedOption(word: string, next = ''): Secret[] {
  const [, name = '', equals] = /^(--?[\w.-]{2,80})(?:(=)|$)/.exec(word) ?? []
  if (!isSecretName(name) || (!equals && next.startsWith('-'))) return []
  return (equals ? partOf(word, name.length + 1) : partOf(next, 0)).filter(({ value }) => fitsSecret(name, value))
}

/**
 * The secrets among a command's words. A program is looked for at every word, so whatever runs it, be that `sudo`, `ssh`
 * or `docker exec`, need not be known.
 */
export function readArguments(words: readonly string[]): Findings {
  const found: Findings = { secrets: [] }
  const onlySearches = SEARCHES.test(programOf(words[0]))
  let programs = 0
  words.forEach((word, index) => {
    if (READS_INPUT.test(word)) found.input ??= { in: 'input', lines: 'all' }
    else found.secrets.push(...namedOption(word, words[index + 1]))
    if (onlySearches || NAMING_OPTION.test(words[index - 1] ?? '') || /^\/etc\/|:\/\//.test(word)) return
    const rows = ROWS.get(programOf(word))
    if (!rows || ++programs > MAX_PROGRAMS) return
    for (const row of rows) applyRow(row, words.slice(index + 1, index + 1 + MAX_ARGUMENTS), found)
  })
  return found
}
