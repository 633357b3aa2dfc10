import { redactLines } from '#shared/redact'
import { secretsOfCall } from '#shared/redact/call'
import { KnownSecrets } from '#shared/redact/known-secrets'
import type { PlainCall } from '#shared/plain-call'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'

/** Its start says what was done, and its end what is asked. */
const TAIL_CHARS = 600
const GAP = '\n…\n'
/** How much of each end of a very long message is read. The longest private keys fit. */
const READ_CHARS = 32_768
const MAX_WAITING_CALLS = 32
const MAX_SECRETS = 100
/** A shorter value in the environment is more likely a word than a key. */
const MIN_VARIABLE_CHARS = 12

/** Masked whole, and only then cut, so that no cut can leave half a secret. */
export function boundedReply(text: string, known: KnownSecrets): string {
  const read = text.length > 2 * READ_CHARS ? `${text.slice(0, READ_CHARS)}\n${text.slice(-READ_CHARS)}` : text
  const safe = redactLines(read, known).trim()
  if (safe.length <= MAX_TEXT_CHARS) return safe
  const head = safe.slice(0, MAX_TEXT_CHARS - TAIL_CHARS - GAP.length).replace(/[\ud800-\udbff]$/, '')
  return head + GAP + safe.slice(-TAIL_CHARS).replace(/^[\udc00-\udfff]/, '')
}

/** The secrets that the model may repeat with nothing to mark them: those in DSH's environment and in its latest commands. */
export function rememberSecrets(env: NodeJS.ProcessEnv) {
  const waiting: PlainCall[] = []
  let count = 0
  let inEnv: KnownSecrets['secrets'] | undefined
  let inCalls: KnownSecrets['secrets'] = []
  let known: KnownSecrets | undefined
  return {
    /** On the call path, so it reads nothing yet. */
    noteCall: (call: PlainCall) => void (waiting[count++ % MAX_WAITING_CALLS] = call),
    known(): KnownSecrets {
      const variables = () =>
        Object.entries(env).filter(
          ([name, value]) => !/^(?:OLD)?PWD$/.test(name) && value!.length >= MIN_VARIABLE_CHARS,
        )
      inEnv ??= secretsOfCall({ tool: '', args: { env: Object.fromEntries(variables()) } }, env).secrets
      const found = waiting.splice(0).flatMap((call) => secretsOfCall(call, env).secrets)
      count = 0
      inCalls = [...inCalls, ...found].slice(-MAX_SECRETS)
      return (known = known && found.length === 0 ? known : new KnownSecrets([...inEnv, ...inCalls]))
    },
  }
}
