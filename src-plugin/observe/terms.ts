import type { SandboxMode, TurnEnding } from '#shared/wire/events'

// DSH's words on the left, Belfry's on the right. When DSH renames one, only these tables change.

const TURN_ENDINGS = new Map<unknown, TurnEnding>([
  ['completed', 'completed'],
  ['aborted', 'aborted'],
  ['interrupted', 'interrupted'],
  ['error', 'error'],
])

const SANDBOX_MODES = new Map<unknown, SandboxMode>([
  ['read-only', 'read-only'],
  ['workspace-write', 'workspace-write'],
  ['danger-full-access', 'danger-full-access'],
])

export const turnEndingOf = (kind: unknown): TurnEnding => TURN_ENDINGS.get(kind) ?? 'unfinished'

export const sandboxModeOf = (mode: unknown): SandboxMode | undefined =>
  mode == null ? undefined : (SANDBOX_MODES.get(mode) ?? 'other')
