import type { PlainCall } from '#shared/plain-call'
import { isRecord } from '#shared/records'
import { excerpt } from '#shared/redact'
import { excerptCommand, secretsOfCall } from '#shared/redact/call'
import type { KnownSecrets } from '#shared/redact/known-secrets'
import { shellCallOf } from '#shared/shell/invocations'
import { ifPossible } from '../contain'
import type { HostAgent, HostCall, HostResult } from '../host'

const SUMMARY_CHARS = 200
const MAX_ARGUMENT_DEPTH = 64

/** The arguments that say what a call works on, most telling first. None of them holds a file's content. */
const SUBJECT_KEYS = ['url', 'query', 'description', 'name', 'job_id', 'objective', 'id', 'mode']

const textOf = (value: unknown) => (typeof value === 'string' && value ? value : undefined)

const PATCHED_FILE = /\n\*\*\* (?:Add|Update|Delete) File: ([^\r\n]+)/g

/** The files that a patch names, and none of its content. */
const patchedFiles = (patch = '') => Array.from(patch.matchAll(PATCHED_FILE), ([, file]) => file).join(', ')

function subjectOf(args: Record<string, unknown>): string | undefined {
  const path = textOf(args.file_path) ?? textOf(args.path) ?? textOf(patchedFiles(textOf(args.input)))
  const action = textOf(args.command) ?? textOf(args.pattern)
  if (action && path) return `${excerpt(action, SUMMARY_CHARS / 2)} ${path}`
  const question = Array.isArray(args.questions) ? args.questions[0] : undefined
  return (
    action ??
    path ??
    (isRecord(question) ? textOf(question.question) : undefined) ??
    SUBJECT_KEYS.map((key) => textOf(args[key])).find(Boolean)
  )
}

/** DSH's call in the form that the rules and the control loop read. */
export const plainCall = (call: HostCall, cwdOf: (agent: HostAgent) => string): PlainCall => ({
  tool: call.name,
  args: call.arguments,
  folder: call.agent ? cwdOf(call.agent) : process.cwd(),
})

/** A call's command, path or pattern: one short, redacted line. */
export function summaryOf({ name: tool = '', arguments: args }: { name?: string; arguments: unknown }): string {
  const shell = shellCallOf({ tool, args })
  if (shell?.command) return excerptCommand(shell, SUMMARY_CHARS)
  // Broken JSON arrives as one string, which may be a file's content.
  return isRecord(args) ? excerpt(subjectOf(args) ?? '', SUMMARY_CHARS) : ''
}

/** The secrets that a call was given. It reads much more than a summary does, so it is for errors and questions. */
export const secretsOf = ({ name: tool, arguments: args }: HostCall): KnownSecrets =>
  secretsOfCall({ tool, args }, process.env)

/** The UTF-8 size of the values alone. Writing them as JSON would cost more than the rest of the observer. */
export function bytesOf(value: unknown, depth = 0): number {
  if (typeof value === 'string') return Buffer.byteLength(value)
  if (value == null) return 0
  if (typeof value !== 'object') return String(value).length
  let total = 0
  if (depth >= MAX_ARGUMENT_DEPTH) return total
  if (Array.isArray(value)) for (const item of value) total += bytesOf(item, depth + 1)
  else for (const key in value) total += bytesOf(Reflect.get(value, key), depth + 1)
  return total
}

/** What the model said that a command is for. */
export function descriptionOf(call: HostCall, summary: string): string | undefined {
  const said = isRecord(call.arguments) ? textOf(call.arguments.description) : undefined
  const description = said && excerpt(said, SUMMARY_CHARS, secretsOf(call))
  return description === summary ? undefined : description
}

export function textsOf({ content }: Pick<HostResult, 'content'>): string[] {
  const texts: string[] = []
  if (Array.isArray(content)) for (const block of content) if (typeof block?.text === 'string') texts.push(block.text)
  return texts
}

/** The session log holds arguments as the model wrote them. */
export const loggedArguments = (logged: unknown): unknown =>
  typeof logged === 'string' ? (ifPossible(() => JSON.parse(logged)) ?? logged) : logged
