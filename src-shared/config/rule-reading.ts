import type { RuleSetting } from './rules'

export const ACTIONS = ['allow', 'advise', 'ask', 'deny'] as const
export type Action = (typeof ACTIONS)[number]

export const EARLIER_ASK = 'dry-run+confirm'

export const EARLIER_ADVICE = 'retry+timeout'

export const SHELL_TOOLS = ['bash', 'pwsh']

export const toolsOf = (tools: string | string[] | undefined): string[] =>
  listOf(tools).flatMap((names) => names.toLowerCase().split(/[\s,，|]+/))

export const idOf = (setting: RuleSetting, index: number): string => setting.id ?? setting.name ?? `rule-${index + 1}`

export const listOf = (value: string | string[] | undefined): string[] => [value ?? []].flat()

export const strategyOf = ({ action }: RuleSetting): string | undefined =>
  (typeof action === 'object' ? action.strategy : action)?.normalize('NFKC').toLowerCase()

/** As in dsh-cybernetics, a strategy of any other name is advice. */
export function actionOf(rule: RuleSetting): Action {
  const strategy = strategyOf(rule) ?? (rule.unless ? 'deny' : 'advise')
  return strategy === EARLIER_ASK ? 'ask' : (ACTIONS.find((action) => action === strategy) ?? 'advise')
}

export const patternsOf = (rule: RuleSetting): string[] => [...listOf(rule.pattern), ...listOf(rule.match)]

/** A program in quotes, a Windows path with spaces in it, or a plain word. */
const PROGRAM_WORD = /"[^"]+"|'[^']+'|^[a-z]:[\\/].*?\.(?:exe|cmd|bat|ps1)(?!\S)|\S+/gi

/** The words of each program that a rule names: the program, then its leading arguments. */
export const programsOf = (programs: string | string[] | undefined): string[][] =>
  listOf(programs)
    // A full-width or invisible character would leave the device unguarded without a word.
    .flatMap((entry) =>
      entry
        .normalize('NFKC')
        .replaceAll(/[\u200b-\u200f\u2060\ufeff]/g, '')
        .split(/[,、]/),
    )
    .map((entry) => (entry.trim().match(PROGRAM_WORD) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')))
    .filter((words) => words.length > 0)

export const BUILT_IN_RULE = 'irreversible-write'
