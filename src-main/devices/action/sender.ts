import type { StopAction } from '#shared/config/stop-action'
import type { Language } from '#shared/messages/define'

export interface Sending {
  /** Aborts at the deadline, or when the attempt is no longer needed. Nothing of it may arrive afterwards. */
  signal: AbortSignal
  timeoutMs: number
  language: Language
  /** An earlier attempt has not answered, so the kept connection may be frozen. This one makes its own. */
  apart: boolean
  /** A login that was refused before this time may be tried once more. */
  askedAt: number
}

/** Carries out one kind of action, with its references filled in. */
export interface Sender {
  /** Connects ahead of need. Rejects if it is plain already that sending would fail. */
  prepare?(signal: AbortSignal, language: Language): Promise<unknown>
  /** Resolves only when the other end has confirmed. */
  send(sending: Sending): Promise<void>
  close?(): void
}

export type ActionOf<Kind extends StopAction['kind']> = Extract<StopAction, { kind: Kind }>
