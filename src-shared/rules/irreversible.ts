import { startedBy } from '../shell/invocations'
import type { Invocation, Invocations } from '../shell/invocations'
import { ShellState } from '../shell/shell-state'
import type { Surroundings } from '../shell/shell-state'
import { isFd, mayStart } from '../shell/started'
import { programOf, UNKNOWN } from '../shell/words'
import { deletedBy, DELETERS, listedBy, losesHistory } from './deletes'
import { gitHazard, RISKY_SUBCOMMANDS } from './git-hazards'
import type { GitHazard } from './git-hazards'

export interface Hazard {
  kind: GitHazard | 'recursiveDelete' | 'deleteRepository' | 'unreadable'
  invocation?: Invocation
}

/** How far the commands that a command may start are followed. */
const MAX_STARTS = 2
const ONE_VARIABLE = /^(?:[$@]\w+|\$\{\w+\})$/

/** What a shell drops from the middle of a word. */
const QUOTING = String.raw`['"\\\x60$\r\n]*`
/** Every hazard has one of these as its program, or as Git's subcommand. A new kind adds its own, as does what can hide one. */
const RISKY_WORDS = ['find', 'delete', 'pwsh', 'powershell', ...RISKY_SUBCOMMANDS, ...DELETERS]
const quotedAnyhow = (word: string) => word.split('').join(QUOTING)
/** An escape such as `\n` may come just before it. */
const RISKY_WORD = RegExp(
  String.raw`(?<![a-z](?<![\\\x60][nrt]))(?:${[...new Set(RISKY_WORDS)].map(quotedAnyhow).join('|')})(?![a-z])`,
  'i',
)
/** Braces that touch the rest of a word can spell any word. */
const JOINED_BRACE = /[-a-z'"\n}]\{|\}[-a-z'"\\$]/i

/** Whether a command needs parsing, which costs more than half as much as all else that the plugin does for a call. */
export const hasRiskyWord = (command: string): boolean =>
  RISKY_WORD.test(command) || (command.includes('{') && command.includes(',') && JOINED_BRACE.test(command))

function isRiskyProgram(word: string): boolean {
  const program = programOf(word)
  return program === 'git' || program === 'find' || program === 'ssh' || DELETERS.has(program)
}

/** Its words, with those that are one variable filled in and split as a shell would. */
function filledWords(invocation: Invocation, state: ShellState): string[] {
  return invocation.words.flatMap((word) =>
    ONE_VARIABLE.test(word) && !/pwd/i.test(word)
      ? state.values([word.replace('@', '$')], invocation).flatMap((value) => value.split(' '))
      : word,
  )
}

function kindOf(
  invocation: Invocation,
  state: ShellState,
  fed: string[],
  before?: Invocation,
): Hazard['kind'] | undefined {
  const { program, placeholder, lead } = invocation
  const routesTo = (path: string) => state.routesTo(path, invocation)
  if (program === 'git') {
    const appended = placeholder === undefined ? [] : [`$(${before?.words.join(' ')})`]
    return gitHazard([...filledWords(invocation, state), ...appended], {
      isWorkspace: (path) => routesTo(path).some((route) => route.length === 0),
      repeats: placeholder !== undefined || lead.includes('while') || lead.includes('do'),
    })
  }
  const targets = deletedBy(invocation, fed, state)
  if (targets.some((target) => !state.isDisposable(target, invocation))) return 'recursiveDelete'
  return targets.some((target) => routesTo(target).some(losesHistory)) ? 'deleteRepository' : undefined
}

function mayRun(invocation: Invocation, state: ShellState): (Invocations | undefined)[] {
  const isVariable = invocation.program !== '' && ONE_VARIABLE.test(invocation.words[0] ?? '')
  const named = isVariable ? [startedBy(invocation, filledWords(invocation, state))] : []
  return [...named, ...mayStart(invocation, isRiskyProgram)]
}

/** What flows on down the pipe. A filter passes on no more than it was given, and a block may add its own paths. */
function passedOn(invocation: Invocation, state: ShellState, fed: string[]): string[] {
  const { piped, dialect, program, words } = invocation
  const isCondition = program === '' && (words.length > 1 || /^\$(?:_|psitem)\./i.test(words[0] ?? ''))
  const listed = piped && (dialect === 'bash' || isCondition) ? undefined : listedBy(invocation)
  if (!listed) return fed
  const paths = state.values(listed, invocation)
  return piped ? state.values([...new Set([...fed, ...paths])], invocation) : paths
}

interface Context {
  /** What the command before this one ran inside. */
  via: string
  /** The paths that are piped in. */
  fed: string[]
  starts: number
}

function* hazardsIn(invocations: Invocations, state: ShellState, { via, fed, starts }: Context): Generator<Hazard> {
  let assigned: string[] = []
  let before: Invocation | undefined
  for (const invocation of invocations) {
    if (Array.isArray(invocation)) {
      yield* hazardsIn(invocation, state.fork(), { via, fed, starts })
      continue
    }
    const { place, piped, joint, dialect, placeholder } = invocation
    if (place === 'other') continue
    // A trap runs later, when its variables may hold something else.
    if (invocation.wrappers.includes('trap') && invocation.source.includes('$')) continue
    if (place === 'remote' && !/\bssh\b/i.test(via)) state.forgetFolder()
    via = invocation.via
    if (!piped && placeholder === undefined) fed = [UNKNOWN]
    if (placeholder !== undefined) for (const name of ['0', '1', '@']) state.set(name, fed, invocation)
    if (joint === '|' && dialect === 'pwsh') {
      // A variable gets what comes out of the end of the pipe.
      if (/^(?:%|foreach)/.test(invocation.program)) for (const name of assigned) state.set(name, [UNKNOWN], invocation)
      for (const name of ['_', 'psitem']) state.set(name, fed, invocation)
    } else if (!piped) assigned = invocation.assignments.map((word) => word.slice(0, word.indexOf('=')))

    const kind = kindOf(invocation, state, fed, before)
    const next = passedOn(invocation, state, fed)
    if (kind) yield { kind, invocation }
    else if (starts < MAX_STARTS) {
      const feedsItself = invocation.program === 'find' || isFd(invocation.program)
      const context = { via, fed: feedsItself ? next : fed, starts: starts + 1 }
      const [hazard] = mayRun(invocation, state).flatMap((started) =>
        started ? [...hazardsIn(started, state.fork(), context)] : { kind: 'unreadable' as const },
      )
      if (hazard) yield { kind: hazard.kind, invocation }
    }
    state.apply(invocation, fed)
    fed = next
    before = invocation
  }
}

/** The commands that cannot be undone, among those that `invocationsOf` found. */
export function findHazards(invocations: Invocations | undefined, around: Surroundings, workdir?: string): Hazard[] {
  if (!invocations) return [{ kind: 'unreadable' }]
  return [...hazardsIn(invocations, new ShellState(around, workdir), { via: '', fed: [UNKNOWN], starts: 0 })]
}
