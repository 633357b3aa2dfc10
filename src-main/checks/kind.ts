import type { CheckQuestion } from '#shared/api/checks'
import type { DefinitionOf } from '#shared/checks/definition'
import type { CheckKind } from '#shared/checks/status'
import type { Language } from '#shared/messages/define'

export interface Fault {
  /** Stays the same while values drift, as `exit` does. `unreachable` and `timeout` count as loss. */
  id: string
  /** In the user's language, with the actual values. */
  reason: string
}

/** The bytes that a check read, as text and as what they hold. Rules see all of it; only `data` is shown or stored. */
export interface Content {
  text: string
  /** What was parsed, else the trimmed text. */
  value: unknown
  /** The plain value that text which is kept as text spells, such as `true`. */
  bare?: unknown
  whyNotData?(): string
}

/** What one run found, with its real values. It is judged by `expect`, then bounded and redacted. */
export interface Reading {
  /** Left out when nothing was read, and `expect` is then skipped. */
  data?: Record<string, unknown>
  /** More that `expect` may address but that is never shown or stored, such as every running process. */
  unshown?: object
  content?: Content
  faults?: Fault[]
  /** The data only describes the fault, so `expect` is skipped. */
  unjudged?: boolean
  /**
   * What cannot be read here and why, by top-level data key, or by '' for everything. Rules on those keys are not
   * judged, and the check is `unknown` unless something else fails.
   */
  unavailable?: Record<string, string>
  /** The keys that `unavailable` could have had. One that used to be read and no longer is raises an alert. */
  sensors?: string[]
  question?: CheckQuestion
  /** The round trip, when the run's duration would not be it. */
  latencyMs?: number
}

export interface Run {
  /** Aborts at the deadline, or when the check goes away. The timeout is reported for the kind. */
  readonly signal: AbortSignal
  /** Tells one listener the same, for less CPU than a signal takes to make. */
  readonly onAbort?: (listener: () => void) => void
  readonly timeoutMs: number
  readonly language: Language
  /** When a person asked for this run, in epoch milliseconds. Not set for the schedule's runs or an agent's. */
  readonly askedAt?: number
}

/** One check of some kind, from before its first run until it is edited, disabled or removed. */
export interface Probe {
  /** The remote host, if there is one. It groups alerts, and gives the check latency and loss. */
  readonly host?: string
  /** Never called again before it has settled, even past its deadline. A rejection fails the check with its message. */
  read(run: Run): Promise<Reading>
  /** The user approved the last reading's question. */
  accept?(token: string): void | Promise<void>
  close?(): void
}

export interface CheckPlace {
  /** Makes a path of the definition absolute: `~` is the home folder, and the rest starts at the checks' folder. */
  resolvePath(path: string): string
  /** Set for a workspace's check. */
  workspace?: string
  trustedFiles?: Record<string, string>
}

/** All checks of one kind, and whatever they share, such as connections. */
export interface Driver<Kind extends CheckKind> {
  /** The definition is valid, with defaults and variables filled in. Start no I/O before the first `read`. */
  open(definition: DefinitionOf<Kind>, place: CheckPlace): Probe
  /** Called after every probe is closed. Nothing may keep the process alive afterwards. */
  close?(): void | Promise<void>
}

export interface KindServices {
  /** Belfry's own folder. */
  home: string
  /** The environment with the user's `PATH` and `SSH_AUTH_SOCK`, also when Belfry was started at login. */
  userEnvironment(): Promise<NodeJS.ProcessEnv>
}

export type CreateDriver<Kind extends CheckKind> = (services: KindServices) => Driver<Kind>

export const failure = (id: string, reason: string): Reading => ({ faults: [{ id, reason }] })
