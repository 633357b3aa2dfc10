import { literally } from '#shared/literally'
import { ANY_MORE, commandsOf } from '#shared/rules/allowed-commands'
import { toProgram } from '#shared/rules/programs/names'
import { flatten, readCommands } from '#shared/shell/invocations'

// An allowed command is typed plainly, and kept in `except` as the pattern that matches only it.

/** Undefined unless the line is one command with nothing left to be decided. */
export function patternOf(line: string): string | undefined {
  const command = line.replace(/\s+\*$/, '')
  const isWindows = /^(?:& )?["']?(?:[a-z]:|\.+)\\/i.test(command)
  const [only, ...others] = flatten(readCommands(command, isWindows ? 'pwsh' : 'bash') ?? [])
  if (!only?.program || others.length > 0 || /^\^|[$*]|\|/.test(command)) return undefined
  const { via, lead, words } = only
  const { name, leading } = toProgram(words)
  const plain = via + (lead.length > 0 ? [...lead, ...words] : [name, ...leading]).join(' ')
  return `^${literally(plain)}${command === line ? '$' : ANY_MORE}`
}

/** The patterns for these lines. Those written by hand stay, as do those whose commands are all still there. */
export function withAllowed(patterns: string[], lines: string[]): string[] {
  const kept = patterns.filter((pattern) => commandsOf(pattern)?.every((command) => lines.includes(command)) ?? true)
  const covered = kept.flatMap((pattern) => commandsOf(pattern) ?? [])
  return [...new Set([...kept, ...lines.flatMap((line) => (covered.includes(line) ? [] : (patternOf(line) ?? [])))])]
}
