/** Bounds on a backtracking search from one place in a text: the ways to match, and the steps to try them all. */
interface Cost {
  ways: number
  steps: number
}

interface Term {
  cost(length: number): Cost
  source: string
  /** It has no quantifier in it. */
  fixed: boolean
}

const TOKEN =
  /\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?|\[(?:[^\]\\]|\\[^])*\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])|(?:[*+?]|\{\d+(?:,\d*)?\})\??|[^]/g
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/
/** Back-references, and the escapes that can be mistaken for them or for one character. */
const UNBOUNDED = /^\\[\dkc]/

const ONE: Cost = { ways: 1, steps: 1 }

const inTurn = (terms: Term[], length: number): Cost =>
  terms.reduce(({ ways, steps }, term) => {
    const next = term.cost(length)
    return { ways: ways * next.ways, steps: steps + ways * next.steps }
  }, ONE)

function eitherOf(branches: Term[][], length: number): Cost {
  const costs = branches.map((terms) => inTurn(terms, length))
  return costs.reduce((sum, { ways, steps }) => ({ ways: sum.ways + ways, steps: sum.steps + steps }))
}

function repeated(term: Term, quantifier: string): Term {
  const [, sign, least = '0', comma, most] = QUANTIFIER.exec(quantifier) ?? []
  const min = sign === '+' ? 1 : Number(least)
  const max = sign === '?' ? 1 : sign || (comma && !most) ? Infinity : Number(most || least)
  const cost = (length: number) => {
    const once = term.cost(length)
    // Past its minimum, each round must take a character.
    const rounds = Math.min(max, min + length)
    const ways = (rounds + 1) * once.ways ** rounds
    return { ways, steps: ways * (once.steps + 1) }
  }
  return { cost, source: term.source + quantifier, fixed: false }
}

function group(opener: string, branches: Term[][]): Term {
  const cost = (length: number) => {
    const { ways, steps } = eitherOf(branches, length)
    // A look-around is never backtracked into. One that looks behind takes its terms in reverse.
    if (/^\(\?<[=!]/.test(opener)) return { ways: 1, steps: ways * steps }
    return { ways: /^\(\?[=!]/.test(opener) ? 1 : ways, steps }
  }
  const source = `${opener}${branches.map(sourceOf).join('|')})`
  return { cost, source, fixed: branches.flat().every(({ fixed }) => fixed) }
}

const sourceOf = (terms: Term[]): string => terms.map(({ source }) => source).join('')

function readBranches(tokens: Iterator<string, undefined>): Term[][] {
  let terms: Term[] = []
  const branches = [terms]
  for (let token = tokens.next().value; token !== undefined && token !== ')'; token = tokens.next().value) {
    const last = QUANTIFIER.test(token) ? terms.pop() : undefined
    if (last) terms.push(repeated(last, token))
    else if (token === '|') branches.push((terms = []))
    else if (token[0] === '(') terms.push(group(token, readBranches(tokens)))
    else terms.push({ cost: () => ONE, source: token, fixed: true })
  }
  return branches
}

function headOf(terms: Term[]): Term[] {
  const end = terms.findIndex(({ fixed }) => !fixed)
  return end < 0 ? terms : terms.slice(0, end)
}

/** The most steps that a search of a whole text can take. Lengths are rounded up to a power of two, and remembered. */
function searchOf(branches: Term[][]): (length: number) => number {
  const known: number[] = []
  return (length) => {
    const bits = 32 - Math.clz32(length)
    // An infinite count times none is not a number.
    return (known[bits] ??= 2 ** bits * eitherOf(branches, 2 ** bits).steps || Infinity)
  }
}

/** An upper bound on the work of a pattern without the `u` or `v` flag. It says nothing of whether it matches. */
export class PatternCost {
  /** What every match begins with: each alternative up to its first quantifier. */
  readonly head: RegExp | undefined
  readonly #whole: (length: number) => number = () => Infinity
  readonly #ofHead: (length: number) => number = () => Infinity

  constructor({ source, flags }: RegExp) {
    const tokens: string[] = source.match(TOKEN) ?? []
    if (tokens.some((token) => UNBOUNDED.test(token))) return
    const branches = readBranches(tokens.values())
    const heads = branches.map(headOf)
    this.#whole = searchOf(branches)
    if (branches.flat().every(({ fixed }) => fixed)) return
    this.#ofHead = searchOf(heads)
    this.head = RegExp(heads.map(sourceOf).join('|'), flags)
  }

  /** Finding it out takes no more than `affordable` steps. */
  stepsOn(text: string, affordable: number): number {
    const ofHead = this.#ofHead(text.length)
    // Where the head is nowhere, the search never gets as far as a quantifier.
    return ofHead <= affordable && this.head?.test(text) === false ? 2 * ofHead : this.#whole(text.length)
  }
}
