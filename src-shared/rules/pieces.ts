import { constantsOf } from '../shell/constants'
import { flatten } from '../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../shell/invocations'
import { mayStart } from '../shell/started'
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

export function pieceOf(invocation: Invocation, fillIn: FillIn = (text) => text): Piece {
  const { source, words, via, lead, program, dialect, placeholder } = invocation
  const plain = words.join(' ')
  const filled = fillIn(plain)
  const named = program ? byName(ONE_VARIABLE.test(words[0] ?? '') ? filled.split(' ') : words.map(fillIn)) : filled
  const unquoted = [via + plain, plain, filled, named, via + named]
  if (lead.length > 0) unquoted.push(`${lead.join(' ')} ${plain}`)
  const script = INTERPRETER.test(program) ? words.slice(words[1] === '-m' ? 2 : 1) : []
  if (script.length > 1 && script[0]?.[0] !== '-') unquoted.push(byName(script.map(fillIn)))
  // Windows takes a program's name in any case.
  if (dialect === 'pwsh' && program) unquoted.push(named.replace(/^\S+/, (name) => name.toLowerCase()))

  const typed = [via + source, source]
  return {
    seen: unique(typed.concat(unquoted, possibleForms(invocation))),
    sure: () => sureForms(words.length > 0 ? unquoted : [], typed, placeholder, INTERPRETER.test(program)),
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

function piecesOfCommand(invocation: Invocation, fillIn: FillIn): Piece[] {
  const { words, input, placeholder } = invocation
  const whole = pieceOf(invocation, fillIn)
  const plain = fillIn(words.join(' '))
  const pieces = CHAIN.test(plain) ? splitText(plain, placeholder).map((part) => ({ ...part, invocation })) : [whole]
  const [first] = pieces
  // What only the whole command shows must set a rule off all the same.
  if (first && first !== whole) first.seen.push(...whole.seen.map((form) => form.split(CHAIN, 1)[0] ?? ''))
  return input ? [...pieces, ...splitText(fillIn(input))] : pieces
}

export function piecesOf(shell: ShellCall, tree: Invocations): Piece[] {
  const invocations = flatten(tree)
  const fillIn = constantsOf(shell, invocations)
  const pieces: Piece[] = []
  const beside = new Set<string>()
  for (const invocation of invocations) {
    for (const piece of piecesOfCommand(invocation, fillIn)) pieces.push(piece)
    for (const text of invocation.beside) beside.add(text)
  }
  for (const text of beside) for (const piece of splitText(fillIn(text))) pieces.push(piece)
  return pieces
}
