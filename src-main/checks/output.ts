import { splitPath, valueAtSteps } from '#shared/checks/data-path'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import type { CommandOutput } from '#shared/node/subprocess'
import { isRecord } from '#shared/records'
import { failure } from './kind'
import type { Reading } from './kind'

/** YAML is parsed on the main thread, far more slowly than JSON. */
const MAX_YAML_KIB = 256
const SHOWN_ITEMS = 20

export interface OutputFormat {
  json?: boolean
  yaml?: boolean
  fields?: Record<string, string>
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The first document: `ros2 topic echo` ends each with `---`. */
async function parseYaml(text: string): Promise<unknown> {
  const { parseAllDocuments } = await import('yaml')
  try {
    const [first] = parseAllDocuments(text, { logLevel: 'silent', prettyErrors: false, uniqueKeys: false })
    return first && first.errors.length === 0 ? first.toJS() : undefined
  } catch {
    return undefined
  }
}

function pick(source: unknown, fields: Record<string, string>): Reading {
  const picks = Object.entries(fields).map(([name, path]) => [name, valueAtSteps(source, splitPath(path))])
  return { data: Object.fromEntries(picks) }
}

const worksOnText = (path: string) => path === '' || path === 'length'

/**
 * Turns text into data: the `fields` picks, else the keys of an object or the items of a list, else the text under
 * `textKey`. With `detectJson`, text that is JSON is read as JSON without being declared so.
 */
export async function readOutput(
  text: string,
  { json, yaml, fields, detectJson }: OutputFormat & { detectJson?: boolean },
  textKey: string,
  language: Language,
): Promise<Reading> {
  const t = checkMessages[language]
  const paths = Object.values(fields ?? {})
  const mustParse = json || yaml || !paths.every(worksOnText)
  if (yaml && text.length > MAX_YAML_KIB * 1024) return failure('format', t.yamlTooLarge(MAX_YAML_KIB))
  const parsed = yaml ? await parseYaml(text) : mustParse || detectJson ? parseJson(text) : undefined
  if (parsed === undefined && mustParse) return failure('format', (yaml ? t.notYaml : t.notJson)(text))
  if (fields && paths.length) return pick(parsed === undefined ? text : parsed, fields)
  if (isRecord(parsed)) return { data: parsed }
  if (Array.isArray(parsed)) {
    const data = Object.fromEntries([['length', parsed.length], ...parsed.slice(0, SHOWN_ITEMS).entries()])
    return { data, unshown: Object.assign(parsed, { [textKey]: text }) }
  }
  return { data: { [textKey]: text } }
}

/** What a finished command means, here or on another host. Only exit code 0 passes. */
export async function readCommandOutput(
  { exitCode, signal, stdout, stderr }: CommandOutput,
  format: OutputFormat,
  language: Language,
): Promise<Reading> {
  const t = checkMessages[language]
  const reading = await readOutput(stdout.trim() || stderr.trim(), format, 'stdout', language)
  if (exitCode === 0) return reading
  const said = stderr.trim() || stdout.trim()
  const reason = exitCode === null ? t.killed(signal ?? '?', said) : t.exited(exitCode, said)
  return { ...reading, faults: [{ id: 'exit', reason }] }
}
