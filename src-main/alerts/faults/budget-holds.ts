/** Which agents a budget pauses, and which it lets go. The plugin keeps the cause of each pause, and has the last word. */
import type { SessionView } from '#shared/api/activity'
import { isBudget } from '#shared/budgets'
import type { BudgetName } from '#shared/budgets'
import { isPaused } from '#shared/session-state'
import { SECOND } from '#shared/time'
import type { Pause, Steady } from '../fault'
import type { Moment } from '../moment'
import { slot } from './memory'
import type { Memory } from './memory'

/** Longer than DSH is given to confirm. */
const ASK_AGAIN_AFTER = 6 * SECOND

/** A budget that is spent. Its `mark` names it for one session at one limit. */
export interface Spent {
  name: BudgetName
  mark: string
}

export interface HoldCommand {
  session: string
  action: 'pause' | 'resume'
  by: BudgetName
  /** A pause of an agent that was at work, asked for the first time. */
  isFirst?: boolean
}

/** What DSH was last asked about a session. */
export interface HoldAsk extends Pick<HoldCommand, 'action' | 'by'> {
  at: Steady
  error?: string
}

const askOf = (memory: Memory, session: string): HoldAsk | undefined => memory.holdAsks?.[slot(session)]
const isHeld = ({ status, pausedBy }: SessionView) => isPaused(status) || pausedBy !== null

/** A plugin of version 0.1.0 does not say why a session is paused. */
function budgetHolding(memory: Memory, root: SessionView): BudgetName | undefined {
  const cause = isHeld(root) ? (root.pausedBy ?? askOf(memory, root.id)?.by) : undefined
  return isBudget(cause) ? cause : undefined
}

function wantedFor(
  memory: Memory,
  root: SessionView,
  blocking: BudgetName[],
): Omit<HoldCommand, 'session'> | undefined {
  const [first] = blocking
  const holding = budgetHolding(memory, root)
  if (holding && !first) return { action: 'resume', by: holding }
  // A subagent may be spending while the agent waits for a check.
  const goesOn = !isHeld(root) && (root.status === 'running' || root.status === 'waitingForCheck')
  return first && (holding ? !blocking.includes(holding) : goesOn) ? { action: 'pause', by: first } : undefined
}

/** `spent` has each live session that a person started, with the budgets that it has spent. */
export function reviewHolds(memory: Memory, { settings, steady }: Moment, spent: Map<SessionView, Spent[]>) {
  const marks = new Set([...spent.values()].flat().map(({ mark }) => mark))
  memory.pausedFor = memory.pausedFor.filter((mark) => marks.has(mark))
  const asks: Record<string, HoldAsk> = {}
  const commands: HoldCommand[] = []
  for (const [root, budgets] of spent) {
    const blocking = budgets.filter(({ mark }) => settings.pauseWhenOverBudget && !memory.pausedFor.includes(mark))
    const wanted = wantedFor(
      memory,
      root,
      blocking.map(({ name }) => name),
    )
    const last = askOf(memory, root.id)
    const isSame = last?.action === wanted?.action && last?.by === wanted?.by
    // A pause that was asked for may land after its reason has gone.
    const isFresh = last !== undefined && steady - last.at < ASK_AGAIN_AFTER
    if (wanted && !(isSame && isFresh)) {
      asks[slot(root.id)] = { ...(isSame && last), ...wanted, at: steady }
      commands.push({ ...wanted, session: root.id, isFirst: !isSame && !isHeld(root) })
    } else if (last && (isFresh || budgetHolding(memory, root))) asks[slot(root.id)] = last
  }
  memory.holdAsks = asks
  return commands
}

export function noteHoldAnswer(memory: Memory, { session, action }: HoldCommand, error: string | undefined): void {
  const ask = askOf(memory, session)
  if (ask?.action === action) ask.error = error
}

/** A person who lets an agent go on has accepted the budgets that are spent by then. */
export function noteRelease(memory: Memory, root: SessionView, spent: Spent[]): void {
  if (askOf(memory, root.id)?.action !== 'resume')
    memory.pausedFor = [...new Set([...memory.pausedFor, ...spent.map(({ mark }) => mark)])]
  delete memory.holdAsks?.[slot(root.id)]
}

/** What one budget is doing to these sessions, if anything. */
export function holdingOf(memory: Memory, name: BudgetName, roots: SessionView[]): Pause | undefined {
  const held = roots.filter((root) => budgetHolding(memory, root) === name)
  const coming = roots.filter((root) => {
    const ask = askOf(memory, root.id)
    return !isHeld(root) && ask?.action === 'pause' && ask.by === name
  })
  const sessions = [...held, ...coming].map(({ id }) => id)
  if (sessions.length === 0) return undefined
  const asks = sessions.flatMap((id) => askOf(memory, id) ?? [])
  const isResuming = asks.some(({ action }) => action === 'resume')
  const error = (isResuming ? held : coming).map(({ id }) => askOf(memory, id)?.error).find(Boolean)
  if (error) return { state: isResuming ? 'notResumed' : 'failed', error, sessions }
  return { state: isResuming ? 'resuming' : coming.length ? 'asked' : 'confirmed', sessions }
}
