import type { MethodName, Topic } from '../api/methods'

export const DASHBOARD_SOCKET_PATH = '/dashboard'

/** Close codes after which connecting again as before cannot help. */
export const SIGNED_OUT = 4401
export const OTHER_VERSION = 4426

export const PIN_DIGITS = 6
export const MAX_PLACE_CHARS = 2000

/** What a sign-in gives. The page sends the token, and believes only a hub that answers with the countersign. */
export interface Pass {
  token: string
  countersign: string
}

export type SignInRefusal = 'used' | 'twice' | 'wrongPin' | 'tooManyPins' | 'unanswered'
/** A ticket asks for the PIN. */
export type SignInAnswer = Pass | { ticket: string } | { refused: SignInRefusal }

/** `hello` comes first: a browser cannot set headers on a WebSocket, and a token in the URL could be logged. */
export type DashboardFrame =
  | { type: 'hello'; version: string; token: string; locale?: string }
  /** With `computer`, that computer's hub answers. */
  | { type: 'call'; id: number; method: MethodName; params: unknown; computer?: string | null }
  | { type: 'cancel'; id: number }

export type FrameToDashboard =
  | { type: 'welcome'; countersign: string }
  | { type: 'reply'; id: number; result?: unknown; error?: string }
  /** Also sent empty every few seconds, so that silence means a frozen hub. */
  | { type: 'changed'; topics: Topic[] }

export const DASHBOARD_HEARTBEAT_MS = 3000
