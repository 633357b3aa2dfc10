/** Ends an `except` pattern that allows any further arguments. */
export const ANY_MORE = '( |$)'
const LITERAL = String.raw`(?:[^\\^$.*+?()[\]{}|]|\\[\\^$.*+?()[\]{}|/])`
const PLAIN_PATTERN = RegExp(String.raw`^\^(${LITERAL}+)(?:\(([\w-]+(?:\|[\w-]+)*)\))?(\$|\( \|\$\))$`)

/** The commands that a pattern stands for. Undefined for one that says more than plain commands can. */
export function commandsOf(pattern: string): string[] | undefined {
  const [, start, choices = '', end] = PLAIN_PATTERN.exec(pattern) ?? []
  if (start === undefined) return undefined
  return choices.split('|').map((last) => start.replaceAll(/\\(.)/g, '$1') + last + (end === ANY_MORE ? ' *' : ''))
}
