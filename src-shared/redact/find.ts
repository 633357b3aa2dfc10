import type { Dialect } from '../shell/parse'
import { mentionsIn, PROGRAM_HINT } from './arguments'
import { secretsInCommands } from './commands'
import { lowerCase } from './known-secrets'
import type { Secret } from './known-secrets'
import { NAMED_VALUE_HINT, namedValueSpans } from './named-values'
import { fitsSecret, isSecretName, NAME_HINT } from './names'
import { SHAPES } from './shapes'
import { matchAt, matchesOf, valueSpan } from './spans'
import type { Span } from './spans'

/** How many different values are looked for elsewhere. It keeps the time linear. */
const MAX_SECRETS = 200
/** A shorter value, such as `1`, turns up everywhere by chance. */
export const MIN_SECRET_CHARS = 3

const FINDERS = [...SHAPES, { hint: NAMED_VALUE_HINT, find: namedValueSpans }]
const ANY_HINT = new RegExp([...new Set(FINDERS.map(({ hint }) => hint.source)), PROGRAM_HINT.source].join('|'))

/** Stands for a secret that is elsewhere, or is masked already. */
const PLACEHOLDER = /^(?:[\s*]*…?@?|\$[A-Z_][A-Z\d_]*|\$[({][^]*|`[^]*`|\$env:\w+|%\w+%|<[\w -]+>|\{\w*\})$/
const SIGNS = /^[^\p{L}\p{N}]{0,3}$/u
const REFERENCE = /\$\{?(?:env:)?(\w{1,80})|%(\w{1,80})%/g
const WITH_DEFAULT = /\$\{(\w{1,80}):?[-=]["']?([^"'}]{1,200})/g
/** As in `['tool', '--password', 'x']`. */
const LISTED_OPTION = new RegExp(String.raw`["']-[\w-]{0,40}(?:${NAME_HINT.source})[\w-]{0,40}\\?["'],`)
const WRITES_SECRET = new RegExp(String.raw`> ?\S{0,200}(?:${NAME_HINT.source})`)
const ASSIGNMENT = /(?<![\w.-])(\w{1,80}) ?= ?/g
const ASSIGNED = /"[^"]{0,500}"|'[^']{0,500}'|(?!\$)[^\s;&|]{1,500}/y

export interface Source {
  /** Given when the text is a command. */
  dialect?: Dialect
  /** The variables that it runs with. */
  env?: Record<string, string | undefined>
}

export interface Found {
  /** The secrets whose place is known. */
  spans: Span[]
  /** All of them, to be masked wherever they turn up. */
  secrets: Secret[]
}

/** The values of the variables that are used as secrets, as in `p=x; sshpass -p "$p"`. */
function valuesBehind(used: string[], text: string, { env }: Source): Secret[] {
  const namesIn = (part: string) => matchesOf(REFERENCE, part).map(([, name, batch]) => name ?? batch ?? '')
  const names = new Set([
    ...used.filter((value) => !/\$\(|`/.test(value)).flatMap(namesIn),
    ...(env ? namesIn(text).filter(isSecretName) : []),
  ])
  const values = [...names].map((name) => (env && Object.hasOwn(env, name) && env[name]) || '')
  for (const [, name = '', fallback = ''] of matchesOf(WITH_DEFAULT, text)) {
    if ((names.has(name) || isSecretName(name)) && fitsSecret(name, fallback)) values.push(fallback)
  }
  for (const { 0: lead, 1: name = '', index } of names.size > 0 ? matchesOf(ASSIGNMENT, text) : []) {
    if (!names.has(name)) continue
    const { start, end } = valueSpan(matchAt(ASSIGNED, text, index + lead.length), index + lead.length)
    values.push(text.slice(start, end))
  }
  return values.map((value) => ({ value, lead: '' }))
}

/** A bare value may have run on into the next command or field, and each line of a long one may turn up alone. */
function piecesOf(value: string): Secret[] {
  const first = value.split(/[;&|<>]/, 1)[0] ?? ''
  const lines = value.includes('\n') ? value.split('\n', MAX_SECRETS).filter((line) => line.length >= 16) : []
  return (first === value ? [value, ...lines] : [value, first, ...lines])
    .map((piece) => ({ value: piece.trim(), lead: '' }))
    .filter((piece) => piece.value.length >= MIN_SECRET_CHARS)
}

/** Without placeholders and repeats, and no more than `MAX_SECRETS`. */
export function distinct(secrets: Secret[]): Secret[] {
  const real = secrets.filter(({ value }) => !PLACEHOLDER.test(value))
  if (real.length < 2) return real
  return [...new Map(real.map((secret) => [`${secret.lead}\0${secret.value}`, secret])).values()].slice(0, MAX_SECRETS)
}

/** The secrets in a text. Undefined, at the cost of one pattern, for a text that cannot hold any. */
export function findSecrets(text: string, source: Source = {}): Found | undefined {
  const lower = lowerCase(text)
  return ANY_HINT.test(lower) ? search(text, lower, source) : undefined
}

function search(text: string, lower: string, source: Source): Found {
  const candidates: Span[] = []
  for (const { hint, find } of FINDERS) if (hint.test(lower)) for (const span of find(text)) candidates.push(span)
  const valueOf = ({ start, end }: Span) => text.slice(start, end)
  const spans = candidates.filter((span) => {
    const value = valueOf(span)
    const isLiteral = text[span.start - 1] === "'" && /^\$(?!\{env:)/.test(value)
    return isLiteral || !(PLACEHOLDER.test(value) || SIGNS.test(value))
  })

  const hasCommand =
    (source.dialect && candidates.some(({ start }) => !/(?:bearer|basic) $/.test(lower.slice(0, start).slice(-7)))) ||
    mentionsIn(lower).length > 0 ||
    LISTED_OPTION.test(lower) ||
    (source.dialect && WRITES_SECRET.test(lower))
  const given = hasCommand ? secretsInCommands(text, source.dialect) : []
  const used = [...given.map(({ value }) => value), ...candidates.map(valueOf)]
  const behind = /[$%]/.test(text) ? valuesBehind(used, text, source) : []
  return { spans, secrets: distinct([...given, ...behind, ...spans.map(valueOf).flatMap(piecesOf)]) }
}
