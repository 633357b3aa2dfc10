import type { PlainCall } from '../plain-call'
import { isRecord } from '../records'
import { invocationsOf, shellCallOf } from '../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../shell/invocations'
import { bystandersOf, isInert, leadsTheWay } from './bystanders'
import { piecesOf } from './pieces'
import type { Piece } from './pieces'

/** What the model says about a call is not what the call does. */
const COMMENTARY = new Set(['description', 'justification'])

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

function withForms(texts: string[], pieces: Piece[]): string[] {
  for (const { seen } of pieces) texts.push(...seen)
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
  #texts: string[] | undefined
  #bystanders: Set<Invocation> | undefined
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

  /** Every text that a pattern is tried on. */
  get texts(): string[] {
    return (this.#texts ??= withForms(textsOf(this.#args), this.shell ? this.pieces : []))
  }

  /** What an exception must cover. A call of any tool but a shell is one piece. */
  get pieces(): Piece[] {
    return (this.#pieces ??= this.#split())
  }

  /** The same, were these pieces the whole of the command. */
  textsWith(pieces: Piece[]): string[] {
    const command = pieces.map(({ seen }) => seen[0]).join('; ')
    return withForms([command, JSON.stringify({ ...(this.#args as object), command })], pieces)
  }

  /** Of a command that cannot run what it names, only its own program is left. */
  withoutMentions(pieces: Piece[]): Piece[] {
    const bystanders = (this.#bystanders ??= this.shell && bystandersOf(this.shell, this.invocations ?? []))
    const lastActing = pieces.findLastIndex(
      ({ invocation }) => !invocation || !(bystanders?.has(invocation) || isInert(invocation)),
    )
    return pieces.map((piece, index) => {
      const { invocation } = piece
      if (!invocation || !bystanders?.has(invocation)) return piece
      return index < lastActing && leadsTheWay(invocation) ? piece : { ...piece, seen: [invocation.program] }
    })
  }

  #split(): Piece[] {
    if (this.shell) return piecesOf(this.shell, this.invocations ?? [])
    const texts = textsOf(withoutCommentary(this.call.args))
    return [{ seen: texts, sure: () => ({ known: texts, open: [] }) }]
  }
}
