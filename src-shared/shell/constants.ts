import type { Invocation, ShellCall } from './invocations'

const MAX_CONSTANTS = 50
const MAX_VALUE_CHARS = 500
export const MAX_COMMAND_CHARS = 4096
const REFERENCE = /\$\{(\w+)\}|\$(\w+)/g
const LOOKS_UP = String.raw`(?:which|where(?:\.exe)?|command -v|type -[pP]|get-command|gcm) +([\w.+-]{1,200})`
const LOOKUP = RegExp(String.raw`\$?\( *${LOOKS_UP} *\)(?:\.(?:source|path))?|\x60${LOOKS_UP}\x60`, 'gi')

/** Puts a program's name in place of a look-up of its path, such as `$(which armctl)`. */
export const lookedUp = (text: string): string => (/[(`]/.test(text) ? text.replace(LOOKUP, '$1$2') : text)

/** A variable that is set twice, counted up, unset or read in may hold anything by the time it is used. */
function isSetOnce(name: string, script: string): boolean {
  const writes = new RegExp(
    String.raw`\b${name} ?(?:[-+*/]?=|\+\+|in\b)|\b(?:read|unset)\b[\w -]{0,80}\b${name}\b`,
    'gi',
  )
  return script.match(writes)?.length === 1
}

/** Gives a way to fill in the variables that a call sets exactly once, as in `topic=/cmd_vel; ros2 topic pub $topic`. */
export function constantsOf({ command, dialect }: ShellCall, invocations: Invocation[]): (text: string) => string {
  const values = new Map<string, string>()
  const keyOf = (name: string) => (dialect === 'pwsh' ? name.toLowerCase() : name)
  const fillIn = (text: string) =>
    values.size === 0 || text.length > MAX_COMMAND_CHARS
      ? lookedUp(text)
      : lookedUp(text).replace(
          REFERENCE,
          (typed, braced?: string, plain?: string) => values.get(keyOf(braced ?? plain ?? '')) ?? typed,
        )

  for (const assignment of invocations.flatMap(({ assignments }) => assignments).slice(0, MAX_CONSTANTS)) {
    const name = assignment.slice(0, assignment.indexOf('='))
    const value = fillIn(assignment.slice(name.length + 1))
    if (value.length <= MAX_VALUE_CHARS && isSetOnce(name, command)) values.set(keyOf(name), value)
  }
  return fillIn
}
