import * as z from 'zod/mini'
import type { Overall } from './app'
import type { CheckQuestion } from './checks'
import { method } from './method'

export type TroubleKind =
  /** This computer's part: the row, its variables or its local command. */
  | 'setUp'
  | 'unreachable'
  | 'hostKey'
  | 'login'
  | 'noNode'
  | 'notInstalled'
  | 'notOnPath'
  /** It has no `relay`, or speaks only an older protocol. */
  | 'tooOld'
  | 'tooNew'
  | 'notRunning'
  | 'noRight'
  | 'self'
  /** Another row leads to the same Belfry. */
  | 'twice'
  | 'silent'
  | 'ended'
  /** It broke the protocol or its limits. */
  | 'garbled'

/** Why a computer cannot be reached. The words are in the caller's language. */
export interface ComputerTrouble {
  kind: TroubleKind
  text: string
  /** What to do about it. */
  fix: string
  /** A line to run on that computer, which `fix` leads up to. */
  run: string | null
  /** What the row's `command` should be. */
  command: string[] | null
  /** An unknown host key. `computers.try` accepts it, given its token. */
  question: CheckQuestion | null
}

export interface ComputerView {
  id: string
  /** Its host, or its local command. */
  target: string
  /** `connecting`: the first try since a start or a sleep. `off`: its row is not enabled. */
  state: 'connecting' | 'connected' | 'lost' | 'off'
  /** When it came into this state. */
  since: number
  /** As it last said. Null before it has. */
  version: string | null
  hostname: string | null
  /** Its own summary, or that it is lost. */
  overall: Overall
  headline: string
  /** Which side is older. Until both are alike only the merged view and its actions work, and `mismatch` says so. */
  update: 'here' | 'there' | null
  mismatch: string | null
  trouble: ComputerTrouble | null
}

export interface ComputerTrial {
  /** By field. With any, nothing was tried. */
  mistakes: Record<string, string>
  /** Null unless it answered. */
  found: (Pick<ComputerView, 'update' | 'mismatch'> & { version: string; hostname: string }) | null
  trouble: ComputerTrouble | null
}

const id = z.string().check(z.maxLength(200))

/** A row as typed. It keeps the `keep` fields of the saved row that it `replaces`. */
const draft = z.object({
  values: z.record(z.string(), z.unknown()),
  replaces: z.optional(id),
  keep: z._default(z.array(id).check(z.maxLength(20)), []),
})

export type ComputerDraft = z.output<typeof draft>

export const computersApi = {
  /** In the order of the settings, without this one. */
  'computers.list': method<ComputerView[]>()('link', z.object({})),
  /** A row as it is written, less the secrets that are written out, which `hidden` names. */
  'computers.get': method<{ values: Record<string, unknown>; hidden: string[] }>()('user', z.object({ id })),
  /** Connects once, and saves nothing but the host key whose question's token is `accept`. Takes up to a minute. */
  'computers.try': method<ComputerTrial>()('user', z.extend(draft, { accept: z.optional(z.string()) })),
  /** Saves only when there are no mistakes. */
  'computers.save': method<{ mistakes: Record<string, string> }>()('user', draft),
  'computers.remove': method()('user', z.object({ id })),
}
