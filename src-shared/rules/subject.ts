import type { PlainCall } from '../plain-call'
import { isRecord } from '../records'
import { constantsOf } from '../shell/constants'
import { flatten, invocationsOf, shellCallOf } from '../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../shell/invocations'

/** One command of a call, in each of the ways in which a pattern may see it. The first is the fullest. */
export type Piece = string[]

/** What the model says about a call is not what the call does. */
const COMMENTARY = new Set(['description', 'justification'])
/** A line break counts only before what looks like a command, so that a YAML message stays whole. */
const CHAIN = /;|&&|\|\||\s[&|]\s|\n(?=[ \t]*[^\s:{},]+(?:[ \t]+[^\s:]|\r?\n|$))/
const CONTINUATION = /\\\r?\n/g

export function formsOf({ source, words, via }: Invocation): Piece {
  const plain = words.join(' ')
  return [...new Set([via + source, via + plain, source, plain])]
}

const splitScript = (text: string): Piece[] =>
  text
    .replace(CONTINUATION, ' ')
    .split(CHAIN)
    .map((part) => [part.trim()])

function piecesOf(invocation: Invocation, fillIn: (text: string) => string): Piece[] {
  const plain = fillIn(invocation.words.join(' '))
  // A program that is not known here may well hand such an argument, or its input, to a shell.
  const pieces = CHAIN.test(plain) ? splitScript(plain) : [[...new Set([...formsOf(invocation), plain])]]
  return invocation.input ? [...pieces, ...splitScript(invocation.input)] : pieces
}

/** The JSON text of some arguments, and each value in them. */
function textsOf(args: unknown): string[] {
  const texts = [JSON.stringify(args) ?? '']
  const pending = [args]
  while (pending.length > 0) {
    const value = pending.pop()
    if (typeof value !== 'object' || value === null) texts.push(String(value))
    else for (const item of Object.values(value)) pending.push(item)
  }
  return texts
}

function withoutCommentary(args: unknown): unknown {
  if (!isRecord(args)) return args
  const kept: Record<string, unknown> = {}
  for (const key in args) if (!COMMENTARY.has(key)) kept[key] = args[key]
  return kept
}

/** A call as the rules read it. Each view is made when a rule first needs it. */
export class Subject {
  readonly call: PlainCall
  readonly shell: ShellCall | undefined
  #invocations: Invocations | undefined
  #whole: string[] | undefined
  #pieces: Piece[] | undefined

  constructor(call: PlainCall) {
    this.call = call
    this.shell = shellCallOf(call)
  }

  /** Other tools may act on a `description`, so there it can set a rule off, though never lift one. */
  get #args(): unknown {
    return this.shell ? withoutCommentary(this.call.args) : this.call.args
  }

  /** Undefined unless it is a shell call that can be read. */
  get invocations(): Invocations | undefined {
    return (this.#invocations ??= this.shell && invocationsOf(this.shell))
  }

  get whole(): string[] {
    return (this.#whole ??= textsOf(this.#args))
  }

  /** What an exception must cover. A call of any tool but a shell is one piece. */
  get pieces(): Piece[] {
    return (this.#pieces ??= this.#split())
  }

  /** The whole call as it would be with only these pieces of its command. */
  wholeWith(pieces: Piece[]): string[] {
    const command = pieces.map(([fullest]) => fullest).join('; ')
    return [command, JSON.stringify({ ...(this.#args as object), command })]
  }

  #split(): Piece[] {
    if (!this.shell) return [textsOf(withoutCommentary(this.call.args))]
    const invocations = flatten(this.invocations ?? [])
    const fillIn = constantsOf(this.shell, invocations)
    return invocations.flatMap((invocation) => piecesOf(invocation, fillIn))
  }
}
