import { stripVTControlCharacters } from 'node:util'
import { CONTENT_KINDS, type ContentCheck, ruledKeys } from '#shared/checks/content'
import { splitPath } from '#shared/checks/data-path'
import { valueAtSteps } from '#shared/checks/look-up'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import type { CommandOutput } from '#shared/node/subprocess'
import { isRecord } from '#shared/records'
import { failure } from './kind'
import type { Content, Reading } from './kind'
import { parseJson } from './parse/json'
import { type Flaw, isFlaw } from './parse/parsed'

/** YAML is parsed on the main thread, far more slowly than JSON. */
const MAX_YAML_KIB = 256
const SHOWN_ITEMS = 20

function describe({ cause, at }: Flaw, text: string, format: string, language: Language): string {
  const t = checkMessages[language]
  if (cause === 'empty') return t.noContent(format)
  const lines = text.slice(0, Math.min(at, text.trimEnd().length)).split('\n')
  const column = (lines.at(-1)?.length ?? 0) + 1
  // From the start of the line, since a secret is known by the name before it.
  const line = text.split('\n', lines.length).at(-1)?.trim() ?? ''
  return t.unparsed(format, lines.length, column, t.causes[cause], line)
}

const worksOnText = (path: string) => ['', 'length'].includes(splitPath(path).join('.'))

/** A string is why it is not the format that the check insists on. */
async function readContent(text: string, check: ContentCheck, language: Language): Promise<Content | string> {
  const { json, yaml, fields = {} } = check
  if (yaml && text.length > MAX_YAML_KIB * 1024) return checkMessages[language].yamlTooLarge(MAX_YAML_KIB)
  const mustParse = json || yaml || !Object.values(fields).every(worksOnText)
  const { textKey } = CONTENT_KINDS[check.kind]
  const rulesNeedData = () => ruledKeys(check).some((key) => key !== textKey && !Object.hasOwn(fields, key ?? ''))

  // What comes from a terminal or a serial port may have colours, and lines that end in a bare CR.
  const plain = (text.includes('\u001B') ? stripVTControlCharacters(text) : text).replace(/\r(?!\n)/g, '\n')
  const parsed = yaml ? (await import('./parse/yaml')).parseYaml(plain) : parseJson(plain)
  if (isFlaw(parsed)) {
    const whyNot = () => describe(parsed, plain, yaml ? 'YAML' : 'JSON', language)
    return mustParse ? whyNot() : { text, value: text.trim(), whyNotData: whyNot }
  }
  const { value, hadNotices } = parsed
  if (mustParse) return { text, value }
  // Unless it is asked for, a line of JSON in a page of text does not stand for the page.
  if (hadNotices && !rulesNeedData()) return { text, value: text.trim() }
  return typeof value === 'object' && value !== null ? { text, value } : { text, value: text.trim(), bare: value }
}

function dataOf({ value }: Content, { kind, fields = {} }: ContentCheck): Record<string, unknown> {
  const picks = Object.entries(fields)
  if (picks.length) return Object.fromEntries(picks.map(([name, path]) => [name, valueAtSteps(value, splitPath(path))]))
  if (isRecord(value)) return value
  if (!Array.isArray(value)) return { [CONTENT_KINDS[kind].textKey]: value }
  return Object.fromEntries([['length', value.length], ...value.slice(0, SHOWN_ITEMS).entries()])
}

/**
 * The one way from text to data: the `fields` picks, else the keys of an object or the items of a list, else the text
 * or a plain value under the kind's name for it. `own` is what the kind knows besides, which the text cannot forge.
 */
export async function readOutput(
  text: string,
  check: ContentCheck,
  language: Language,
  own?: Record<string, unknown>,
): Promise<Reading> {
  const content = await readContent(text, check, language)
  if (typeof content === 'string') return { ...failure('format', content), ...(own && { data: own, unjudged: true }) }
  const data = dataOf(content, check)
  if (!own) return { data, content }
  // First so that no limit cuts them off. Only a name that the user chose may replace one.
  const hasPicks = Object.keys(check.fields ?? {}).length > 0
  // A literal that begins with a spread gets a new hidden class each time it grows, which slows all that read it.
  return { data: { __proto__: Object.prototype, ...own, ...data, ...(!hasPicks && own) }, content }
}

/** What a finished command means, here or on another host. Only exit code 0 passes. */
export async function readCommandOutput(
  output: CommandOutput,
  check: ContentCheck,
  language: Language,
): Promise<Reading> {
  const { exitCode, stdout, stderr } = output
  const reading = await readOutput(stdout.trim() ? stdout : stderr, check, language)
  if (exitCode === 0) return reading
  return { ...reading, faults: [{ id: 'exit', reason: whyCommandFailed(output, language) }] }
}

export function whyCommandFailed({ exitCode, signal, stdout, stderr }: CommandOutput, language: Language): string {
  const t = checkMessages[language]
  const said = stderr.trim() || stdout.trim()
  return exitCode === null ? t.killed(signal ?? '?', said) : t.exited(exitCode, said)
}
