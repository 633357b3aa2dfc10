import { constantsOf, lookedUp } from '../shell/constants'
import { flatten } from '../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../shell/invocations'
import { mayStart } from '../shell/started'
import { reaches, sureAssignments } from '../shell/sure-assignments'
import { isWrapper } from '../shell/wrappers'

/** One command of a call. A pattern sees all that it might be, and an exception only what it surely is. */
export interface Piece {
  /** The first is the fullest. */
  seen: string[]
  /** Asked for only once a pattern has matched, which most calls are spared. */
  sure(): SureForms
  invocation?: Invocation
}

interface SureForms {
  /** Without quotes, and with nothing in it that is decided as it runs. */
  known: string[]
  /** As typed, or with `$` for what is decided as it runs. */
  open: string[]
}

type FillIn = (text: string) => string

/** Fills in what variables may hold, or only what they surely do. */
export interface Values {
  possible: FillIn
  sure: FillIn
}

export const NO_VALUES: Values = { possible: (text) => text, sure: (text) => text }

const MAX_LEAD_WORDS = 20
/** A line break counts only before what looks like a command, so that a YAML message stays whole. */
const CHAIN = /;|&&|\|\||\s[&|]\s|\n(?=[ \t]*[^\s:{},]+(?:[ \t]+[^\s:]|\r?\n|$))/
const CONTINUATION = /\\\r?\n/g
const ONE_VARIABLE = /^\$\{?\w+\}?$/
const UNKNOWN_PART = /[$`]/
const INTERPRETER = /(?:^|[\\/])(?:python[\d.]*|py|node|deno|bun|perl|ruby|(?:ba|da|z)?sh)(?:\.exe)?$/
/** How code fills in a text: `{name}`, `%s`, `.format(` or `+`. */
const BLANK_IN_CODE = /\{[A-Za-z_][^\s{}:,]{0,80}(?::\S{0,8})?\}|%[-\d.]{0,8}[sdfg]\b|['"] ?(?:\+|%|\.format\()/
const IN_BIN_FOLDER = /(?:^|\/)s?bin\/[^/]+$/

const unique = (texts: string[]): string[] => texts.filter((text, index) => texts.indexOf(text) === index)

/** The command with its program's bare name. */
function byName(words: string[]): string {
  const program = words[0] ?? ''
  const name = program.slice(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1)
  return name.replace(/\.(?:exe|cmd|bat)$/i, '') + words.join(' ').slice(program.length)
}

const beginsCommand = (word: string, before: string): boolean =>
  before === '--' || IN_BIN_FOLDER.test(word) || (word[0] !== '-' && INTERPRETER.test(before))

/** The command from each of its wrappers on, and what it may start in turn. */
function possibleForms(invocation: Invocation): string[] {
  const { lead, words, via, wrappers } = invocation
  const forms = via ? [byName([...via.trim().split(' '), ...words]), [...wrappers, ...words].join(' ')] : []
  for (const [index, word] of lead.slice(0, MAX_LEAD_WORDS).entries()) {
    if (isWrapper(word)) forms.push(byName([...lead.slice(index), ...words]))
  }
  for (const started of mayStart(invocation, beginsCommand)) {
    for (const inner of flatten(started ?? [])) forms.push(byName(inner.words))
  }
  return forms
}

/** Shows where `xargs` puts its items, or that code fills in a blank. */
function markUnknown(text: string, placeholder: string | undefined, isCode: boolean): string {
  if (placeholder === '' || (isCode && BLANK_IN_CODE.test(text))) return `${text} $unknown`
  return placeholder ? text.split(placeholder).join('$unknown') : text
}

function sureForms(unquoted: string[], typed: string[], placeholder: string | undefined, isCode: boolean): SureForms {
  const marked = (texts: string[]) => unique(texts).map((text) => markUnknown(text, placeholder, isCode))
  const forms = marked(unquoted)
  return {
    known: forms.filter((text) => !UNKNOWN_PART.test(text)),
    open: [...marked(typed), ...forms.filter((text) => UNKNOWN_PART.test(text))],
  }
}

function unquotedForms({ words, via, lead, program, dialect }: Invocation, fillIn: FillIn): string[] {
  const plain = words.join(' ')
  const filled = fillIn(plain)
  const named = program ? byName(ONE_VARIABLE.test(words[0] ?? '') ? filled.split(' ') : words.map(fillIn)) : filled
  const unquoted = [via + plain, plain, filled, named, via + named]
  if (lead.length > 0) unquoted.push(`${lead.join(' ')} ${plain}`)
  const script = INTERPRETER.test(program) ? words.slice(words[1] === '-m' ? 2 : 1) : []
  if (script.length > 1 && script[0]?.[0] !== '-') unquoted.push(byName(script.map(fillIn)))
  // Windows takes a program's name in any case.
  if (dialect === 'pwsh' && program) unquoted.push(named.replace(/^\S+/, (name) => name.toLowerCase()))
  return unquoted
}

export function pieceOf(invocation: Invocation, { possible, sure } = NO_VALUES): Piece {
  const { source, words, via, program, placeholder } = invocation
  const typed = [via + source, source]
  return {
    seen: unique(typed.concat(unquotedForms(invocation, possible), possibleForms(invocation))),
    sure: () =>
      sureForms(words.length > 0 ? unquotedForms(invocation, sure) : [], typed, placeholder, INTERPRETER.test(program)),
    invocation,
  }
}

/** A text that a program may well hand to a shell, taken apart at what looks like the end of a command. */
function splitText(text: string, placeholder?: string): Piece[] {
  return text
    .replace(CONTINUATION, ' ')
    .split(CHAIN)
    .map((part) => {
      const typed = part.trim()
      const forms = unique([typed, typed.replace(/^(?:sudo )?(?:[\w.~/-]{0,200}\/)?/, '')])
      return { seen: [...forms], sure: () => sureForms(forms, [], placeholder, true) }
    })
}

/** No exception covers a part that reads otherwise without the values that are in doubt. */
function splitFilled(text: string, { possible, sure }: Values, placeholder?: string): Piece[] {
  let sureParts: Set<string | undefined> | undefined
  return splitText(possible(text), placeholder).map((part) => {
    const [typed] = part.seen
    const isSure = () => (sureParts ??= new Set(splitText(sure(text)).map(({ seen }) => seen[0]))).has(typed)
    return { ...part, sure: () => (isSure() ? part.sure() : { known: [], open: [] }) }
  })
}

function piecesOfCommand(invocation: Invocation, values: Values): Piece[] {
  const { words, input, placeholder } = invocation
  const whole = pieceOf(invocation, values)
  const plain = words.join(' ')
  const pieces = CHAIN.test(values.possible(plain))
    ? splitFilled(plain, values, placeholder).map((part) => ({ ...part, invocation }))
    : [whole]
  const [first] = pieces
  // What only the whole command shows must set a rule off all the same.
  if (first && first !== whole) first.seen.push(...whole.seen.map((form) => form.split(CHAIN, 1)[0] ?? ''))
  return input ? [...pieces, ...splitFilled(input, values)] : pieces
}

/** What each command of a script can know of its variables. */
export function valuesIn(shell: ShellCall, tree: Invocations): (invocation: Invocation) => Values {
  const possible = constantsOf(shell, flatten(tree))
  let assignments: Map<Invocation, Invocation[]> | undefined
  return (invocation) => {
    let fillIn: FillIn | undefined
    const made = () => (assignments ??= sureAssignments(shell.command, tree)).get(invocation) ?? []
    const before = () => made().filter((assignment) => reaches(assignment, invocation))
    const sure: FillIn = (text) =>
      text.includes('$') ? (fillIn ??= constantsOf(shell, before()))(text) : lookedUp(text)
    return { possible, sure }
  }
}

export function piecesOf(shell: ShellCall, tree: Invocations): Piece[] {
  const invocations = flatten(tree)
  const valuesAt = valuesIn(shell, tree)
  const pieces: Piece[] = []
  const beside = new Map<string, Values>()
  for (const invocation of invocations) {
    const values = valuesAt(invocation)
    for (const piece of piecesOfCommand(invocation, values)) pieces.push(piece)
    for (const text of invocation.beside) if (!beside.has(text)) beside.set(text, values)
  }
  for (const [text, values] of beside) for (const piece of splitFilled(text, values)) pieces.push(piece)
  return pieces
}
