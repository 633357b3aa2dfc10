import type { PlainCall } from '../plain-call'
import { isRecord } from '../records'
import { excerpt } from '../redact'
import { shellCallOf } from '../shell/invocations'
import type { ShellCall } from '../shell/invocations'
import { secretsInData } from './data'
import { distinct, findSecrets } from './find'
import type { Source } from './find'
import { KnownSecrets, NO_SECRETS } from './known-secrets'
import type { Secret } from './known-secrets'

/** How much of each end of a command is read for its summary, which every call has. */
const SUMMARY_EDGE_CHARS = 1024
/** The same for an error or a question, and for each text among the other arguments. */
const FULL_EDGE_CHARS = 8192
const MAX_TEXTS = 16

type Call = Pick<PlainCall, 'tool' | 'args'>

function secretsAtEdges(text: string, chars: number, source: Source): Secret[] {
  if (text.length <= 2 * chars) return findSecrets(text, source)?.secrets ?? []
  // Whole lines where there are any, since half a value would be taken for all of it.
  const [head, tail] = [text.slice(0, chars), text.slice(-chars)]
  const edges = `${head.slice(0, head.lastIndexOf('\n') + 1 || chars)}\n${tail.slice(tail.trimEnd().indexOf('\n') + 1)}`
  return findSecrets(edges, source)?.secrets ?? []
}

const known = (secrets: Secret[]) => (secrets.length > 0 ? new KnownSecrets(secrets) : NO_SECRETS)

/** The start of a command, as one masked line. Without a secret it costs one pattern over the command's two ends. */
export function excerptCommand({ command, dialect }: ShellCall, maxChars: number): string {
  // What a cut leaves out may be what shows a value at the start to be a secret.
  const beyond = command.length > maxChars ? secretsAtEdges(command, SUMMARY_EDGE_CHARS, { dialect }) : []
  return excerpt(command, maxChars, known(beyond), dialect)
}

/** Every secret that a call was given, to keep out of whatever is said of it. `env` is what its command runs with. */
export function secretsOfCall(call: Call, env: Source['env']): KnownSecrets {
  const shell = shellCallOf(call)
  const values = isRecord(call.args) ? Object.values(call.args) : [call.args]
  const inTexts = values
    .filter((value) => typeof value === 'string')
    .slice(0, MAX_TEXTS)
    .flatMap((text) =>
      secretsAtEdges(text, FULL_EDGE_CHARS, text === shell?.command ? { dialect: shell.dialect, env } : {}),
    )
  return known(distinct([...inTexts, ...secretsInData(call.args)]))
}
